package io.jshmem.runtime.collective;

import io.jshmem.memheap.Sizes;
import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.spi.spml.Channel;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Collectives on symmetric arrays within one node, where a member reads and writes the others' copies itself, so that each
 * byte is copied once. The members have agreed, and each method ends with a round after which nobody does that any more.
 */
final class InPlace {
    /** Below this, what a member reads in all, a second copy of the data costs less than the second round. */
    private static final int FROM_BYTES = 4 << 10;

    /** A smaller share would stay in its carrier's cache, where the owner reads it slowly. */
    private static final long SHARED_FROM_BYTES = 256 << 10;

    private static final long SHARED_BLOCK_BYTES = 16 << 10;

    private final TeamState team;
    private final Channel channel;
    private final int me;
    private final int size;

    InPlace(TeamState team, Channel channel) {
        this.team = team;
        this.channel = channel;
        me = team.members().myRank();
        size = team.members().size();
    }

    boolean canReach(Operand operand) {
        return operand.span() != null && team.topology().isOneGroup();
    }

    /** Whether this way beats attachments, where a member would read so many bytes of those. */
    boolean isBetter(Operand operand, long bytesRead) {
        return bytesRead > FROM_BYTES && canReach(operand);
    }

    void broadcast(Operand dest, Operand src, int root) {
        boolean same = dest.identity() == src.identity();
        long bytes = src.byteSize();
        if (bytes / size < SHARED_FROM_BYTES || dest.buffer() instanceof Guarded || src.buffer() instanceof Guarded) {
            step(dest, src, () -> dest.buffer().copyFrom(0, of(root, src), 0, same && me == root ? 0 : bytes), null);
            return;
        }
        // Each carries a share to all members, so that the source is read only once and the root works too.
        Runnable carry = () -> {
            Share share = Share.of(bytes, me, size, Sizes.PAGE);
            Buffer source = of(root, src);
            Buffer[] dests = allOf(dest);
            for (long at = share.start(); at < share.end(); at += SHARED_BLOCK_BYTES) {
                for (int turn = 0; turn < size; turn++) {
                    int rank = (me + turn) % size;
                    if (!same || rank != root) {
                        dests[rank].copyFrom(at, source, at, Math.min(SHARED_BLOCK_BYTES, share.end() - at));
                    }
                }
            }
        };
        step(dest, src, carry, null);
    }

    /**
     * Fills a block of {@code dest} from each member's {@code source}. Members start at different peers, so that no PE
     * serves all at once.
     */
    void pull(Operand dest, Operand source, IntFunction<Move> moves) {
        Runnable own = () -> {
            Move move = moves.apply(me);
            dest.buffer().copyFrom(move.to(), source.buffer(), move.from(), move.bytes());
        };
        boolean ownCanFail = dest.buffer() instanceof Guarded || source.buffer() instanceof Guarded;
        Runnable others = () -> {
            for (int turn = 1; turn < size; turn++) {
                Move move = moves.apply((me + turn) % size);
                if (move.bytes() > 0) {
                    dest.buffer().copyFrom(move.to(), of((me + turn) % size, source), move.from(), move.bytes());
                }
            }
            if (ownCanFail) {
                own.run();
            }
        };
        step(dest, source, others, ownCanFail ? null : own);
    }

    /** Each member reduces a share of the elements, in the members' order, and writes it to all. */
    void allReduce(Accumulator sums, Operand dest, Operand src) {
        forMyShare(sums, dest, src, (dests, sources, at, bytes) -> {
            sums.load(sources[0], at, bytes);
            for (int rank = 1; rank < size; rank++) {
                sums.add(sources[rank], at, bytes);
            }
            for (Buffer each : dests) {
                sums.store(each, at, bytes);
            }
        });
    }

    /** Each member takes a share of the elements through all members. */
    void scan(Accumulator sums, Operand dest, Operand src, boolean inclusive) {
        forMyShare(sums, dest, src, (dests, sources, at, bytes) -> {
            if (!inclusive) {
                sums.loadIdentity(bytes);
            }
            for (int rank = 0; rank < size; rank++) {
                sums.stage(sources[rank], at, bytes);
                if (!inclusive) {
                    sums.store(dests[rank], at, bytes);
                }
                if (rank == 0) {
                    sums.loadStaged(bytes);
                } else {
                    sums.addStaged(bytes);
                }
                if (inclusive) {
                    sums.store(dests[rank], at, bytes);
                }
            }
        });
    }

    /** So many bytes, from a place in a member's source to one in our dest. */
    record Move(long to, long from, long bytes) {}

    private interface BlockWork {
        void run(Buffer[] dests, Buffer[] sources, long at, long bytes);
    }

    private void forMyShare(Accumulator sums, Operand dest, Operand src, BlockWork work) {
        Share share = Share.of(src.byteSize(), me, size, Share.WHOLE_ELEMENTS);
        Runnable blocks = () -> {
            Buffer[] dests = allOf(dest);
            Buffer[] sources = allOf(src);
            for (long at = share.start(); at < share.end(); at += sums.blockBytes) {
                work.run(dests, sources, at, Math.min(sums.blockBytes, share.end() - at));
            }
        };
        step(dest, src, blocks, null);
    }

    private void step(Operand dest, Operand src, Runnable work, @Nullable Runnable duringTheRound) {
        Throwable failure;
        try {
            work.run();
            channel.quiet();
            failure = Guarded.failureOf(dest, src);
        } catch (RuntimeException | Error e) {
            team.services().health().check();
            failure = e;
        }
        team.voting().succeedOrFailTogether(failure, duringTheRound);
    }

    private Buffer[] allOf(Operand operand) {
        Buffer[] all = new Buffer[size];
        for (int rank = 0; rank < size; rank++) {
            all[rank] = of(rank, operand);
        }
        return all;
    }

    /** A member's copy. A window is not mapped, and nothing counts as mapped under the profile or the order check. */
    private Buffer of(int rank, Operand operand) {
        if (rank == me) {
            return operand.buffer();
        }
        Span span = Objects.requireNonNull(operand.span());
        int pe = team.members().pe(rank);
        var table = span.storage().mapped;
        MemorySegment mapped = pe < table.length ? table[pe] : null;
        if (mapped != null) {
            return Buffer.of(mapped.asSlice(span.offset()));
        }
        return new Buffer() {
            @Override
            public void read(long at, MemorySegment to, long toAt, long count) {
                channel.get(span.storage().peer(pe), span.offset() + at, to.asSlice(toAt, count));
            }

            @Override
            public void write(long at, MemorySegment from, long fromAt, long count) {
                channel.put(span.storage().peer(pe), span.offset() + at, from.asSlice(fromAt, count));
            }
        };
    }
}
