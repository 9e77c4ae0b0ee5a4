package io.jshmem.runtime.collective;

import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamFrames;
import io.jshmem.runtime.team.TeamState;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All-reduces of Java arrays, which peers cannot read. The caller has entered the team and checked the arguments. */
public final class JavaArrayReductions {
    private static final int BLOCK_BYTES = 8 << 10;

    /** How much a member sends before it turns to what its partner has sent. */
    private static final int STRETCH_BYTES = 128 << 10;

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
        team.voting().agree(Signature.of("allReduce in place", reduction.signature(), array.byteSize(), 0));
        byHalves(reduction, array);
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
        swap(partner, theirs, mine, stretch -> combineFrom(partner, reduction, stretch));
        halve(reduction, mine, 2 * distance, core);
        swap(partner, mine, theirs, stretch -> team.frames().read(partner, stretch));
    }

    private void swap(int partner, MemorySegment out, MemorySegment in, Consumer<MemorySegment> receive) {
        for (long at = 0; at < Math.max(out.byteSize(), in.byteSize()); at += STRETCH_BYTES) {
            team.frames().write(partner, stretch(out, at));
            receive.accept(stretch(in, at));
        }
    }

    private void combineFrom(int rank, Reduction reduction, MemorySegment part) {
        Accumulator accumulator = Accumulator.reuse(cached, reduction.type(), BLOCK_BYTES);
        cached = accumulator;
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

    private static MemorySegment stretch(MemorySegment part, long at) {
        long from = Math.min(at, part.byteSize());
        return part.asSlice(from, Math.min(STRETCH_BYTES, part.byteSize() - from));
    }
}
