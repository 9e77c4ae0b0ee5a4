package io.jshmem.runtime.collective;

import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.Ballot;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.Stages;
import io.jshmem.runtime.team.TeamFrames;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.Topology;
import io.jshmem.spi.spml.Channel;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reductions and scans. Each element is computed in an order that the team's layout fixes, so all get the same bits. It
 * is read before its result is written, so working in place is safe. The caller has entered the team and checked the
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

    /** A group's copies of two symmetric arrays. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Copies(Mover mover, int[] group, Span dest, Span src) implements ReductionRider.Group {
        @Override
        public void read(int index, MemorySegment into) {
            mover.read(group[index], src, 0, into);
        }

        @Override
        public void writeToAll(MemorySegment results) {
            mover.writeToGroup(dest, 0, results);
            mover.complete();
        }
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
        long bytes = src.byteSize();
        Stages stages = team.voting().stages();
        if (team.carriesRiders() && bytes <= RideLimits.RIDER_BYTES) {
            int[] group = team.topology().group();
            Accumulator sums = accumulator(src.type(), team.topology().leads() ? bytes : 0);
            team.voting()
                    .agreeWithRider(
                            signature,
                            new ReductionRider(
                                    reduction, sums, bytes, group.length, new Copies(mover, group, dest, src)));
        } else if (stages.allReadAll() && bytes * team.members().size() <= RideLimits.STAGED_BYTES) {
            src.copyTo(stages.next());
            team.voting().agree(signature);
            dest.write(
                    0,
                    accumulator(src.type(), bytes)
                            .combineStages(reduction, stages, team.members().size(), bytes),
                    0,
                    bytes);
        } else {
            team.voting().agree(signature);
            reduceInTree(reduction, dest, src);
        }
    }

    public void scan(Reduction reduction, Span dest, Span src, boolean inclusive) {
        String method = inclusive ? "inclusiveScan" : "exclusiveScan";
        team.voting().agree(signature(method, reduction, dest.signature(), src.signature()));
        if (!team.voting().stages().allReadAll()) {
            scanByDoubling(reduction, dest, src, inclusive);
            return;
        }
        // Among a few neighbours it is quicker if each takes a share of the elements through all members.
        forMyShare(team.topology().group(), src, 0, src.byteSize(), (accumulator, at, bytes) -> {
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

    private void reduceInTree(Reduction reduction, Span dest, Span src) {
        List<int[]> levels = team.topology().levels();
        List<Mover.Stage> upwards = new ArrayList<>();
        for (int level = 0; level < levels.size(); level++) {
            int[] ranks = levels.get(level);
            Span from = level == 0 ? src : dest;
            int receivers = level == levels.size() - 1 ? ranks.length : 1;
            upwards.add((start, length) -> forMyShare(ranks, from, start, length, (accumulator, at, bytes) -> {
                MemorySegment results = accumulator.results(bytes);
                mover.read(ranks[0], from, at, results);
                for (int i = 1; i < ranks.length; i++) {
                    mover.read(ranks[i], from, at, accumulator.operands(bytes));
                    accumulator.combine(reduction, bytes);
                }
                for (int i = 0; i < receivers; i++) {
                    mover.write(ranks[i], dest, at, results);
                }
            }));
        }
        mover.pipeline(upwards, dest, dest.byteSize());
    }

    /** Each step doubles the number of members that our sums cover. Every operator commutes, so their side is free. */
    private void scanByDoubling(Reduction reduction, Span dest, Span src, boolean inclusive) {
        TeamFrames frames = team.frames();
        int block = (int) Math.min(FAR_BLOCK_BYTES, src.byteSize());
        Accumulator through = accumulator(src.type(), block);
        Accumulator before = Accumulator.reuse(null, src.type(), inclusive ? 0 : block);
        for (long at = 0; at < src.byteSize(); at += block) {
            long bytes = Math.min(block, src.byteSize() - at);
            src.read(at, through.results(bytes));
            if (!inclusive && me == 0) {
                before.setToIdentity(reduction, bytes);
            }
            for (int step = 1; step < team.members().size(); step *= 2) {
                if (me + step < team.members().size()) {
                    frames.write(me + step, through.results(bytes));
                }
                if (me >= step) {
                    frames.read(me - step, through.operands(bytes));
                    through.combine(reduction, bytes);
                }
                if (me >= step && !inclusive) {
                    (step == 1 ? before.results(bytes) : before.operands(bytes)).copyFrom(through.operands(bytes));
                    before.combine(reduction, step == 1 ? 0 : bytes);
                }
            }
            dest.write(at, (inclusive ? through : before).results(bytes));
        }
    }

    private Accumulator accumulator(Element type, long bytes) {
        cached = Accumulator.reuse(cached, type, (int) bytes);
        return cached;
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

    /** Splits a range of {@code span} among {@code workers}, and runs our share block by block. */
    private void forMyShare(int[] workers, Span span, long start, long length, BlockWork work) {
        int index = Arrays.binarySearch(workers, me);
        if (index < 0) {
            return;
        }
        Share share = Share.of(length, index, workers.length, Share.WHOLE_ELEMENTS);
        boolean near = team.topology().isOneGroup() && !span.storage().segment().isWindow();
        long block = Math.min(near ? NEAR_BLOCK_BYTES : FAR_BLOCK_BYTES, share.bytes());
        Accumulator accumulator = accumulator(span.type(), block);
        for (long at = share.start(); at < share.end(); at += block) {
            work.run(accumulator, start + at, Math.min(block, share.end() - at));
        }
    }

    private static long signature(String method, Reduction reduction, long dest, long src) {
        return Signature.of(method, reduction.signature(), dest, src);
    }
}
