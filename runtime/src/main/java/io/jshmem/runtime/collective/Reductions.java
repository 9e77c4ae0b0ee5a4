package io.jshmem.runtime.collective;

import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.Ballot;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.Topology;
import io.jshmem.spi.spml.Channel;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reductions and scans. Each element is computed by one member, in an order that the team's layout fixes, and copied to
 * the rest: so all get the same bits, and working in place is safe. The caller has entered the team and checked the
 * arguments.
 */
public final class Reductions {
    /** Two blocks and what streams through them stay in the first-level cache. */
    private static final int NEAR_BLOCK_BYTES = 8 << 10;

    /** Large enough to hide a network's latency. */
    private static final int FAR_BLOCK_BYTES = 256 << 10;

    private interface BlockWork {
        void run(Accumulator accumulator, long at, long bytes);
    }

    private final TeamState team;
    private final Mover mover;
    private final int me;
    private @Nullable Accumulator cached;

    public Reductions(TeamState team, Channel channel) {
        this.team = team;
        mover = new Mover(team, channel);
        me = team.members().myRank();
    }

    public long allReduce(Reduction reduction, long bits) {
        team.voting().payload()[0] = bits;
        team.voting().agree(signature("allReduce", reduction, 0, 0), 1, reduction);
        return team.voting().payload()[0];
    }

    /** Each round multiplies by the radix the number of members whose values ours covers. */
    public long scan(Reduction reduction, long bits, boolean inclusive) {
        long signature = signature(inclusive ? "inclusiveScan" : "exclusiveScan", reduction, 0, 0);
        long through = bits;
        long before = reduction.identity(0);
        boolean anyBefore = false;
        int covered = 1;
        do {
            team.voting().agreeAndOffer(signature, through);
            int step = covered;
            for (long lower :
                    team.voting().offersOf(Math.min(Topology.RADIX - 1, me / step), i -> me - (i + 1) * step)) {
                through = reduction.combine(lower, through);
                before = anyBefore ? reduction.combine(lower, before) : lower;
                anyBefore = true;
            }
            covered *= Topology.RADIX;
        } while (covered < team.members().size());
        return inclusive ? through : before;
    }

    public void allReduce(Reduction reduction, Span dest, Span src) {
        long signature = signature("allReduce", reduction, dest.signature(), src.signature());
        if (src.length() <= Ballot.MOST_WORDS && !reduction.complex()) {
            reduceInBallot(signature, reduction, dest, src);
            return;
        }
        team.voting().agree(signature);
        List<int[]> levels = team.topology().levels();
        for (int level = 0; level < levels.size(); level++) {
            int[] ranks = levels.get(level);
            Span from = level == 0 ? src : dest;
            int receivers = level == levels.size() - 1 ? ranks.length : 1;
            forMyShare(ranks, from, (accumulator, at, bytes) -> {
                MemorySegment results = accumulator.results(bytes);
                mover.read(ranks[0], from, at, results);
                for (int i = 1; i < ranks.length; i++) {
                    mover.read(ranks[i], from, at, accumulator.operands(bytes));
                    accumulator.combine(reduction, bytes);
                }
                for (int i = 0; i < receivers; i++) {
                    mover.write(ranks[i], dest, at, results);
                }
            });
            mover.finishStep();
        }
        mover.spreadDown(dest, dest.byteSize());
    }

    public void scan(Reduction reduction, Span dest, Span src, boolean inclusive) {
        String method = inclusive ? "inclusiveScan" : "exclusiveScan";
        team.voting().agree(signature(method, reduction, dest.signature(), src.signature()));
        Topology topology = team.topology();
        forMyShare(topology.isOneGroup() ? topology.group() : topology.leaders(), src, (accumulator, at, bytes) -> {
            MemorySegment results = accumulator.results(bytes);
            MemorySegment operands = accumulator.operands(bytes);
            if (!inclusive) {
                accumulator.setToIdentity(reduction, bytes);
            }
            for (int rank = 0; rank < team.members().size(); rank++) {
                mover.read(rank, src, at, operands);
                if (!inclusive) {
                    mover.write(rank, dest, at, results);
                }
                if (rank == 0) {
                    results.copyFrom(operands);
                } else {
                    accumulator.combine(reduction, bytes);
                }
                if (inclusive) {
                    mover.write(rank, dest, at, results);
                }
            }
        });
        mover.finishStep();
    }

    private void reduceInBallot(long signature, Reduction reduction, Span dest, Span src) {
        long[] payload = team.voting().payload();
        int count = (int) src.length();
        long width = src.type().width();
        for (int i = 0; i < count; i++) {
            payload[i] = src.load(i * width);
        }
        team.voting().agree(signature, count, reduction);
        for (int i = 0; i < count; i++) {
            dest.store(i * width, payload[i]);
        }
    }

    /** Splits {@code span} among {@code workers}, and runs our share block by block. */
    private void forMyShare(int[] workers, Span span, BlockWork work) {
        int index = Arrays.binarySearch(workers, me);
        if (index < 0) {
            return;
        }
        Share share = Share.of(span.byteSize(), index, workers.length, Share.WHOLE_ELEMENTS);
        boolean near = team.topology().isOneGroup() && !span.storage().segment().isWindow();
        long block = Math.min(near ? NEAR_BLOCK_BYTES : FAR_BLOCK_BYTES, share.bytes());
        cached = Accumulator.reuse(cached, span.type(), (int) block);
        for (long at = share.start(); at < share.end(); at += block) {
            work.run(cached, at, Math.min(block, share.end() - at));
        }
    }

    private static long signature(String method, Reduction reduction, long dest, long src) {
        return Signature.of(method, reduction.signature(), dest, src);
    }
}
