package io.jshmem.runtime.collective;

import io.jshmem.os.BulkCopy;
import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.Members;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves bytes between a team's members: by direct reads and writes where they are mapped, else by the transport. */
final class Mover {
    /** Large data passes through the levels of a tree in chunks of this size, so that all levels work at once. */
    private static final long CHUNK_BYTES = 1 << 20;

    /** One level's work on one chunk. */
    interface Stage {
        void run(long at, long bytes);
    }

    private final TeamState team;
    private final Channel channel;

    Mover(TeamState team, Channel channel) {
        this.team = team;
        this.channel = channel;
    }

    /** Starts copying from a member's {@code source} into our own {@code dest}. */
    void pull(Span dest, long destAt, int rank, Span source, long sourceAt, long bytes) {
        int pe = team.members().pe(rank);
        MemorySegment theirs = mapped(rank, source);
        if (theirs != null && dest.storage().plainWrites) {
            BulkCopy.copy(theirs, source.offset() + sourceAt, dest.local(), destAt, bytes);
            return;
        }
        dest.forEachPiece(
                destAt,
                bytes,
                (piece, done) -> channel.getNbi(source.storage().peer(pe), source.offset() + sourceAt + done, piece));
    }

    void read(int rank, Span source, long at, MemorySegment into) {
        MemorySegment theirs = mapped(rank, source);
        if (theirs != null) {
            BulkCopy.copy(theirs, source.offset() + at, into, 0, into.byteSize());
        } else if (into.byteSize() > 0) {
            channel.get(source.storage().peer(team.members().pe(rank)), source.offset() + at, into);
        }
    }

    void readStrided(int rank, Span source, long at, MemorySegment into, Blocks blocks) {
        channel.getStrided(source.storage().peer(team.members().pe(rank)), source.offset() + at, into, blocks);
    }

    void write(int rank, Span dest, long at, MemorySegment from) {
        MemorySegment theirs = mapped(rank, dest);
        if (theirs != null) {
            BulkCopy.copy(from, 0, theirs, dest.offset() + at, from.byteSize());
        } else if (from.byteSize() > 0) {
            channel.put(dest.storage().peer(team.members().pe(rank)), dest.offset() + at, from);
        }
    }

    void writeToGroup(Span dest, long at, MemorySegment from) {
        for (int rank : team.topology().group()) {
            write(rank, dest, at, from);
        }
    }

    /** Completes our moves. */
    void complete() {
        channel.quiet();
    }

    /** Only after a round is it known how much arrives, so the arguments get a second agreement. */
    void agreeThatItFits(String method, Span dest, long bytes) {
        if (bytes > dest.byteSize()) {
            Members members = team.members();
            throw team.voting()
                    .reject(new IllegalArgumentException("PE " + members.pe(members.myRank()) + ": " + method
                            + " brings " + bytes / dest.type().width() + " elements, and dest holds " + dest.length()));
        }
        team.voting().sync();
    }

    /** Completes our moves, and waits until every member has completed its own. */
    void finishStep() {
        channel.quiet();
        team.voting().sync();
    }

    /** As {@link #finishStep()}, while it copies our own part, which no other member reads. */
    void finishStepCopying(Span dest, long destAt, Span source, long sourceAt, long bytes) {
        channel.quiet();
        team.voting().syncDuring(() -> dest.copyFrom(destAt, source, sourceAt, bytes));
    }

    /** Passes the first {@code bytes} of {@code dest} from the top of the tree down to every member. */
    void spreadDown(Span dest, long bytes) {
        if (team.topology().levels().size() > 1) {
            pipeline(List.of(), dest, bytes);
        }
    }

    /** Runs {@code stages}, which leave {@code dest} at the top of the tree, and then passes it down to every member. */
    void pipeline(List<Stage> stages, Span dest, long bytes) {
        List<Stage> all = new ArrayList<>(stages);
        var levels = team.topology().levels();
        for (int level = levels.size() - 2; level >= 0; level--) {
            int[] ranks = levels.get(level);
            all.add((at, length) -> {
                if (ranks.length > 0 && ranks[0] != team.members().myRank()) {
                    pull(dest, at, ranks[0], dest, at, length);
                }
            });
        }
        long chunk = all.size() == 1 ? Math.max(bytes, 1) : CHUNK_BYTES;
        long chunks = Math.ceilDiv(bytes, chunk);
        for (long step = 0; step < chunks + all.size() - 1; step++) {
            for (int stage = 0; stage < all.size(); stage++) {
                long at = (step - stage) * chunk;
                if (at >= 0 && at < bytes) {
                    all.get(stage).run(at, Math.min(chunk, bytes - at));
                }
            }
            finishStep();
        }
    }

    /** Whether this member is at the top of the tree. */
    boolean isAtTop() {
        return team.topology().levels().getLast().length > 0;
    }

    private @Nullable MemorySegment mapped(int rank, Span span) {
        int pe = team.members().pe(rank);
        var table = span.storage().mapped;
        return pe < table.length ? table[pe] : null;
    }
}
