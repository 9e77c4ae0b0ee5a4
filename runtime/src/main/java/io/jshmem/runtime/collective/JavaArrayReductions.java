package io.jshmem.runtime.collective;

import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.team.Ballot;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.Stages;
import io.jshmem.runtime.team.TeamFrames;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import io.jshmem.runtime.team.WideStages;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** All-reduces of Java arrays, which peers cannot read. The caller has entered the team and checked the arguments. */
public final class JavaArrayReductions {
    private static final int BLOCK_BYTES = 8 << 10;

    private final TeamState team;
    private final int me;
    private final int size;
    private @Nullable Accumulator cached;

    public JavaArrayReductions(TeamState team) {
        this.team = team;
        me = team.members().myRank();
        size = team.members().size();
    }

    public void allReduce(Reduction reduction, MemorySegment array) {
        TeamVoting voting = team.voting();
        long bytes = array.byteSize();
        long signature = Signature.of("allReduce in place", reduction.signature(), bytes, 0);
        if (bytes <= (long) Ballot.MOST_WORDS * reduction.type().width() && !reduction.complex()) {
            inBallot(signature, reduction, array);
        } else if (voting.stages().allReadAll() && bytes * size <= 4L * Stages.BYTES) {
            byStages(signature, reduction, array);
        } else if (team.carriesRiders()
                && bytes <= (team.topology().largestGroup() == 1 ? RideLimits.RIDER_BYTES : Stages.BYTES)) {
            asRider(signature, reduction, array);
        } else if (!WideStages.agreeAndUse(team, signature, stages -> byShares(stages, reduction, array))) {
            byHalves(reduction, array);
        }
    }

    private void inBallot(long signature, Reduction reduction, MemorySegment array) {
        Element type = reduction.type();
        long[] payload = team.voting().payload();
        int count = (int) array.byteSize() / type.width();
        for (int i = 0; i < count; i++) {
            payload[i] = type.load(array, (long) i * type.width());
        }
        team.voting().agree(signature, count, reduction);
        for (int i = 0; i < count; i++) {
            type.store(array, (long) i * type.width(), payload[i]);
        }
    }

    /** A round for each stage's worth, after which every member combines all. */
    private void byStages(long signature, Reduction reduction, MemorySegment array) {
        Stages stages = team.voting().stages();
        Accumulator sums = accumulator(reduction, Math.min(Stages.BYTES, array.byteSize()));
        long at = 0;
        do {
            long bytes = Math.min(Stages.BYTES, array.byteSize() - at);
            MemorySegment.copy(array, at, stages.next(), 0, bytes);
            team.voting().agree(signature);
            MemorySegment.copy(sums.combineStages(reduction, stages, size, bytes), 0, array, at, bytes);
            at += bytes;
        } while (at < array.byteSize());
    }

    /** Of each stage's worth, every member combines one share, and then shows the results to the others. */
    private void byShares(WideStages stages, Reduction reduction, MemorySegment array) {
        for (long at = 0; at < array.byteSize(); at += WideStages.BYTES) {
            MemorySegment block = array.asSlice(at, Math.min(WideStages.BYTES, array.byteSize() - at));
            Share mine = Share.of(block.byteSize(), me, size, Share.WHOLE_ELEMENTS);
            MemorySegment.copy(block, 0, stages.next(), 0, mine.start());
            MemorySegment.copy(block, mine.end(), stages.next(), mine.end(), block.byteSize() - mine.end());
            stages.show();
            combineShare(stages, reduction, block, mine);
            stages.show();
            for (int turn = 1; turn < size; turn++) {
                int rank = (me + turn) % size;
                Share theirs = Share.of(block.byteSize(), rank, size, Share.WHOLE_ELEMENTS);
                stages.read(rank, theirs.start(), block.asSlice(theirs.start(), theirs.bytes()));
            }
        }
    }

    private void combineShare(WideStages stages, Reduction reduction, MemorySegment block, Share share) {
        Accumulator sums = accumulator(reduction, BLOCK_BYTES);
        for (long at = share.start(); at < share.end(); at += BLOCK_BYTES) {
            long bytes = Math.min(BLOCK_BYTES, share.end() - at);
            MemorySegment results = sums.results(bytes).copyFrom(block.asSlice(at, bytes));
            for (int turn = 1; turn < size; turn++) {
                stages.read((me + turn) % size, at, sums.operands(bytes));
                sums.combine(reduction, bytes);
            }
            MemorySegment.copy(results, 0, block, at, bytes);
            MemorySegment.copy(results, 0, stages.next(), at, bytes);
        }
    }

    /** A leader takes its group's arrays from their stages, and leaves the results in its own. */
    private void asRider(long signature, Reduction reduction, MemorySegment array) {
        Stages stages = team.voting().stages();
        long bytes = array.byteSize();
        boolean leads = team.topology().leads();
        int groupSize = team.topology().group().length;
        ReductionRider.Group group = new ReductionRider.Group() {
            @Override
            public void read(int index, MemorySegment into) {
                MemorySegment.copy(index == 0 ? array : stages.of(index), 0, into, 0, bytes);
            }

            @Override
            public void writeToAll(MemorySegment results) {
                array.copyFrom(results);
                if (groupSize > 1) {
                    stages.current().copyFrom(results);
                }
            }
        };
        if (!leads) {
            stages.next().copyFrom(array);
        }
        Accumulator sums = accumulator(reduction, leads ? bytes : 0);
        team.voting().agreeWithRider(signature, new ReductionRider(reduction, sums, bytes, groupSize, group));
        if (!leads) {
            MemorySegment.copy(stages.of(0), 0, array, 0, bytes);
        }
    }

    private Accumulator accumulator(Reduction reduction, long bytes) {
        cached = Accumulator.reuse(cached, reduction.type(), (int) bytes);
        return cached;
    }

    /** Members beyond the largest power of two hand their array to a partner, and get the result from it. */
    private void byHalves(Reduction reduction, MemorySegment array) {
        TeamFrames frames = team.frames();
        int core = Integer.highestOneBit(size);
        if (me >= core) {
            frames.write(me - core, array);
            frames.read(me - core, array);
            return;
        }
        if (me + core < size) {
            combineFrom(me + core, reduction, array);
        }
        halve(reduction, array, 1, core);
        if (me + core < size) {
            frames.write(me + core, array);
        }
    }

    /** Each of two partners reduces one half, with those further away, and then they swap the results. */
    private void halve(Reduction reduction, MemorySegment part, int distance, int core) {
        if (distance == core) {
            return;
        }
        int partner = me ^ distance;
        MemorySegment mine = half(part, me < partner ? 0 : 1);
        MemorySegment theirs = half(part, me < partner ? 1 : 0);
        team.frames().swap(partner, theirs, mine, stretch -> combineFrom(partner, reduction, stretch));
        halve(reduction, mine, 2 * distance, core);
        team.frames().swap(partner, mine, theirs, stretch -> team.frames().read(partner, stretch));
    }

    private void combineFrom(int rank, Reduction reduction, MemorySegment part) {
        Accumulator accumulator = accumulator(reduction, BLOCK_BYTES);
        for (long at = 0; at < part.byteSize(); at += BLOCK_BYTES) {
            long bytes = Math.min(BLOCK_BYTES, part.byteSize() - at);
            team.frames().read(rank, accumulator.operands(bytes));
            MemorySegment.copy(part, at, accumulator.results(bytes), 0, bytes);
            accumulator.combine(reduction, bytes);
            MemorySegment.copy(accumulator.results(bytes), 0, part, at, bytes);
        }
    }

    private static MemorySegment half(MemorySegment part, int which) {
        Share share = Share.of(part.byteSize(), which, 2, Share.WHOLE_ELEMENTS);
        return part.asSlice(share.start(), share.bytes());
    }
}
