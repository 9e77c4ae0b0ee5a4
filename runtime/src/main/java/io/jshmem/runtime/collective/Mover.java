package io.jshmem.runtime.collective;

import io.jshmem.os.BulkCopy;
import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import java.lang.foreign.MemorySegment;

/** Moves bytes between a team's members: by direct reads and writes where they are mapped, else by the transport. */
final class Mover {
    private final TeamState team;
    private final Channel channel;

    Mover(TeamState team, Channel channel) {
        this.team = team;
        this.channel = channel;
    }

    /** Starts copying from a member's {@code source} into our own {@code dest}. */
    void pull(Span dest, long destAt, int rank, Span source, long sourceAt, long bytes) {
        int pe = team.members().pe(rank);
        var mapped = source.storage().mapped;
        MemorySegment theirs = pe < mapped.length ? mapped[pe] : null;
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
        channel.get(source.storage().peer(team.members().pe(rank)), source.offset() + at, into);
    }

    void readStrided(int rank, Span source, long at, MemorySegment into, Blocks blocks) {
        channel.getStrided(source.storage().peer(team.members().pe(rank)), source.offset() + at, into, blocks);
    }

    void write(int rank, Span dest, long at, MemorySegment from) {
        channel.put(dest.storage().peer(team.members().pe(rank)), dest.offset() + at, from);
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
        var levels = team.topology().levels();
        for (int level = levels.size() - 2; level >= 0; level--) {
            int[] ranks = levels.get(level);
            if (ranks.length > 0 && ranks[0] != team.members().myRank()) {
                pull(dest, 0, ranks[0], dest, 0, bytes);
            }
            finishStep();
        }
    }

    /** Whether this member is at the top of the tree. */
    boolean isAtTop() {
        return team.topology().levels().getLast().length > 0;
    }
}
