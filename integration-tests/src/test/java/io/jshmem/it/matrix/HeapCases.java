package io.jshmem.it.matrix;

import static io.jshmem.it.matrix.Values.repeated;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.HeapExhaustedException;
import io.jshmem.Shmem;
import io.jshmem.SymmetricBytes;
import io.jshmem.SymmetricLongs;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Allocating, resizing and freeing. A column with a small first segment makes these grow the heap. */
public final class HeapCases {
    private static final long PETABYTE = 1L << 50;

    private HeapCases() {}

    static void alignmentIsHonouredUpToTwoMebibytes(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricBytes odd = shmem.allocateBytes(3);
        long[] alignments = {8, 64, 4096, 8192, 1 << 16, 1 << 21};
        List<TypedArray> arrays = new ArrayList<>();
        for (Element element : Element.values()) {
            long alignment = alignments[arrays.size()];
            TypedArray array = new TypedArray(element, Calls.call(shmem, "allocate" + element.plural, 3L, alignment));
            assertEquals(0, ((MemorySegment) array.call("segment")).address() % alignment, "alignment " + alignment);
            array.on(ring.next()).call("put", 2L, element.box(ring.me() + 1));
            arrays.add(array);
        }
        shmem.barrierAll();
        for (TypedArray array : arrays) {
            array.assertHolds(new long[] {0, 0, ring.previous() + 1}, "aligned");
            array.free();
        }
        odd.free();
    }

    static void reusedMemoryIsZero(Shmem shmem) {
        int next = Ring.of(shmem).next();
        for (int length : new int[] {1, 13, 513, 40_001, 13}) {
            SymmetricLongs dirty = shmem.allocateLongs(length);
            dirty.fill(-1);
            dirty.free();
            SymmetricLongs clean = shmem.allocateLongs(length);
            assertEquals(0, clean.on(next).get(length - 1), "a peer's copy, as soon as allocation returns");
            assertArrayEquals(new long[length], clean.toArray());
            clean.free();
        }
    }

    static void aPutBeforeFreeCannotLandInTheNextArray(Shmem shmem) {
        int next = Ring.of(shmem).next();
        for (int round = 0; round < 10; round++) {
            SymmetricLongs array = shmem.allocateLongs(100);
            assertArrayEquals(new long[100], array.toArray());
            shmem.barrierAll();
            array.on(next).putNbi(0, repeated(-1, 100));
            array.free();
        }
    }

    static void resizeKeepsThePrefixAndZeroesTheRest(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        for (Element element : Element.values()) {
            long[] values = element.pattern(ring.me(), 1, 10);
            TypedArray array = element.allocate(shmem, values);
            TypedArray neighbour = element.allocate(shmem, repeated(9, 5));
            for (int length : new int[] {3000, 7, 7, 20, 0, 4}) {
                array = new TypedArray(element, array.call("resize", (long) length));
                values = Arrays.copyOf(values, length);
                array.assertHolds(values, "resized to " + length);
                if (length >= 7) {
                    long theirs = element.pattern(ring.next(), 1, 10)[6];
                    assertEquals(element.box(theirs), array.on(ring.next()).call("get", 6L));
                }
            }
            neighbour.assertHolds(repeated(9, 5), "beside a resized array");
            array.free();
            neighbour.free();
        }
    }

    static void resizeKeepsAPutIssuedBeforeIt(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs small = shmem.allocateLongs(2);
        SymmetricLongs blocker = shmem.allocateLongs(2);
        small.on(ring.next()).put(1, ring.me() + 1);
        SymmetricLongs large = small.resize(5000);
        assertEquals(ring.previous() + 1, large.get(1));
        large.free();
        blocker.free();
    }

    static void arraysAllocatedAndFreedAtRandomNeverOverlap(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SplittableRandom random = new SplittableRandom(11);
        record Live(SymmetricLongs array, long mark) {}
        List<Live> live = new ArrayList<>();
        for (int step = 1; step <= 60; step++) {
            if (live.size() > 3 && random.nextInt(3) == 0) {
                live.remove(random.nextInt(live.size())).array().free();
            } else {
                int length = random.nextInt(1 << random.nextInt(12));
                SymmetricLongs array = shmem.allocateLongs(length, 8L << random.nextInt(6));
                array.on(ring.next()).put(0, repeated(1000L * step + ring.me(), length));
                live.add(new Live(array, 1000L * step));
            }
        }
        shmem.barrierAll();
        for (Live each : live) {
            int length = (int) each.array().length();
            assertArrayEquals(
                    repeated(each.mark() + ring.previous(), length),
                    each.array().toArray());
        }
        live.forEach(each -> each.array().free());
    }

    static void oldArraysAndViewsOutliveGrowth(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs first = shmem.allocateLongs(1);
        var earlyView = first.on(ring.next());
        List<SymmetricLongs> arrays = new ArrayList<>();
        for (long length = 1 << 11; length <= 1 << 19; length *= 4) {
            SymmetricLongs array = shmem.allocateLongs(length);
            for (int pe = 0; pe < ring.size(); pe++) {
                array.on(pe).add(length - 1, ring.me() + 1);
            }
            earlyView.add(0, 1);
            arrays.add(array);
        }
        shmem.barrierAll();
        assertEquals(arrays.size(), first.get(0));
        for (SymmetricLongs array : arrays) {
            assertEquals(Values.triangle(ring.size()), array.get(array.length() - 1));
            array.free();
        }
        first.free();
    }

    static void exhaustionLeavesTheHeapUsable(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs kept = shmem.allocateLongs(2);
        kept.set(0, 41);
        String message = assertThrows(HeapExhaustedException.class, () -> shmem.allocateBytes(PETABYTE))
                .getMessage();
        assertTrue(message.contains("memheap.max-size"), message);
        assertThrows(HeapExhaustedException.class, () -> kept.resize(PETABYTE));

        kept.on(ring.next()).put(1, 42);
        SymmetricLongs later = shmem.allocateLongs(3);
        shmem.barrierAll();
        assertArrayEquals(new long[] {41, 42}, kept.toArray());
        assertArrayEquals(new long[3], later.toArray());
        kept.free();
        later.free();
    }

    static void aByteSizeThatOverflowsIsRefused(Shmem shmem) {
        for (long length : new long[] {Long.MAX_VALUE, (1L << 61) + 1, Long.MAX_VALUE / 8}) {
            RuntimeException refusal = assertThrows(RuntimeException.class, () -> shmem.allocateLongs(length));
            assertTrue(
                    refusal instanceof HeapExhaustedException || refusal instanceof IllegalArgumentException,
                    refusal::toString);
        }
    }
}
