package io.jshmem.it.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.Access;
import io.jshmem.Op;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.Stride;
import io.jshmem.SymmetricLongs;
import io.jshmem.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Calls whose two buffers share memory act as if the source were read first, or refuse. */
public final class OverlapCases {
    private static final int LENGTH = 64;

    private OverlapCases() {}

    static void stridedTransfersWithinOneCopy(Shmem shmem) {
        SymmetricLongs array = shmem.allocateLongs(LENGTH);
        Window window = twoParts(shmem, Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, LENGTH));
        SplittableRandom random = new SplittableRandom(3);
        for (int round = 0; round < 200; round++) {
            SymmetricLongs x = round % 2 == 0 ? array : window.longs();
            int block = random.nextInt(1, 4);
            var stride = new Stride(block + random.nextInt(3), block + random.nextInt(3), block, random.nextInt(1, 9));
            int from = random.nextInt(20);
            int to = random.nextInt(20);
            long[] expected = number(x);
            for (int b = 0; b < stride.blocks(); b++) {
                for (int i = 0; i < block; i++) {
                    expected[(int) (to + b * stride.destStride() + i)] = from + b * stride.sourceStride() + i;
                }
            }
            if (random.nextBoolean()) {
                x.on(shmem.myPe()).putStrided(to, x.slice(from, LENGTH - from), stride);
            } else {
                x.on(shmem.myPe()).getStrided(from, x.slice(to, LENGTH - to), stride);
            }
            shmem.quiet();
            assertArrayEquals(expected, x.toArray(), stride + " from " + from + " to " + to);
        }
        window.free();
        array.free();
    }

    static void aNeighboursMappedCopyAsTheBuffer(Shmem shmem) {
        SymmetricLongs array = shmem.allocateLongs(LENGTH);
        number(array);
        shmem.barrierAll();
        RemoteLongs next = array.on((shmem.myPe() + 1) % shmem.nPes());
        MemorySegment theirs = next.mapped().orElseThrow();
        next.putStrided(2, theirs, Stride.elements(2, 2, 6));
        assertThrows(IllegalArgumentException.class, () -> next.accumulate(Op.SUM, 1, theirs.asSlice(0, 64)));
        shmem.barrierAll();
        assertArrayEquals(new long[] {0, 1, 0, 3, 2, 5, 4}, array.slice(0, 7).toArray());
        array.free();
    }

    /** No piece overlaps its own target here, but the first one's target is the second one's source. */
    static void aShiftWithinAWindowOfSeveralParts(Shmem shmem) {
        Window window = twoParts(shmem, Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, LENGTH));
        SymmetricLongs x = window.longs();
        RemoteLongs own = x.on(shmem.myPe());
        for (Runnable shift : List.<Runnable>of(() -> own.put(32, x.slice(30, 4)), () -> own.get(30, x.slice(32, 4)))) {
            number(x);
            shift.run();
            shmem.quiet();
            assertArrayEquals(new long[] {30, 31, 32, 33}, x.slice(32, 4).toArray());
        }
        window.free();
    }

    static void aCollectiveOnTwoWindowsOverTheSameMemory(Shmem shmem) {
        MemorySegment memory = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, LENGTH);
        Window one = twoParts(shmem, memory);
        Window other = shmem.expose(Access.READ_WRITE, memory);
        number(one.longs());
        assertThrows(
                IllegalArgumentException.class,
                () -> shmem.world()
                        .allReduce(
                                Op.SUM, one.longs().slice(1, 40), other.longs().slice(0, 40)));
        shmem.world().allReduce(Op.SUM, one.longs().slice(24, 24), other.longs().slice(0, 24));
        assertEquals(23L * shmem.nPes(), other.longs().get(47));
        one.free();
        other.free();
    }

    private static Window twoParts(Shmem shmem, MemorySegment memory) {
        long half = memory.byteSize() / 2;
        return shmem.expose(Access.READ_WRITE, memory.asSlice(0, half), memory.asSlice(half));
    }

    private static long[] number(SymmetricLongs array) {
        long[] numbers = LongStream.range(0, LENGTH).toArray();
        array.copyFrom(0, numbers);
        return numbers;
    }
}
