package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Cmp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricInts;
import io.jshmem.SymmetricLongs;
import io.jshmem.WaitInterruptedException;
import io.jshmem.it.support.Background;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** Waiting for and testing a PE's own memory. */
public final class WaitCases {
    private static final long[] VALUES = {-3, 0, 5, 5, -3, 9};
    private static final List<String> SET_WAITS = List.of("waitUntilAll", "waitUntilAny", "waitUntilSome");

    private WaitCases() {}

    static void comparisonsAreSigned(Shmem shmem) {
        for (Element element : Element.WITH_WAITS) {
            TypedArray array = element.allocate(shmem, VALUES);
            for (Cmp cmp : Cmp.values()) {
                for (int i = 0; i < VALUES.length; i++) {
                    for (long comparand : new long[] {-3, 0, 5}) {
                        boolean holds = holds(VALUES[i], cmp, comparand);
                        Object[] arguments = {(long) i, cmp, element.box(comparand)};
                        assertEquals(holds, array.call("test", arguments), element + Arrays.toString(arguments));
                        if (holds) {
                            assertEquals(VALUES[i], Element.unbox(array.call("waitUntil", arguments)));
                        }
                    }
                }
            }
            array.free();
        }
    }

    static void everySetFormWithMasksAndVectors(Shmem shmem) {
        long[] scalar = Values.repeated(5, VALUES.length);
        long[] vector = {-3, 1, 4, 5, 0, 9};
        for (Element element : Element.WITH_WAITS) {
            TypedArray whole = element.allocate(shmem, VALUES.length + 3);
            TypedArray slice = whole.slice(2, VALUES.length);
            slice.write(VALUES);
            for (Cmp cmp : Cmp.values()) {
                checkSetForms(slice, cmp, scalar, element.box(5), null);
                checkSetForms(slice, cmp, vector, element.javaArray(vector), null);
                for (long mask : new long[] {0, 0b110011, 0b001100, 0b011111, 0b111111}) {
                    checkSetForms(slice, cmp, scalar, element.box(5), BitSet.valueOf(new long[] {mask}));
                    checkSetForms(slice, cmp, vector, element.javaArray(vector), BitSet.valueOf(new long[] {mask}));
                }
                checkSetForms(whole.slice(1, 0), cmp, new long[0], element.box(5), null);
            }
            whole.free();
        }
    }

    static void anyStarvesNoIndex(Shmem shmem) {
        SymmetricLongs array = shmem.allocateLongs(7);
        array.copyFrom(0, new long[] {1, 0, 1, 1, 0, 2, 1});
        Set<Long> tested = new TreeSet<>();
        Set<Long> awaited = new TreeSet<>();
        Set<Long> throughFreshSlices = new TreeSet<>();
        for (int i = 0; i < 300; i++) {
            tested.add(array.testAny(Cmp.EQ, 1));
            awaited.add(array.waitUntilAny(Cmp.EQ, 1));
            throughFreshSlices.add(array.slice(2, 5).testAny(Cmp.EQ, 1));
            // A call with another condition must not hold the others at one index.
            assertEquals(5, array.testAny(Cmp.EQ, 2));
        }
        assertEquals(Set.of(0L, 2L, 3L, 6L), tested);
        assertEquals(Set.of(0L, 2L, 3L, 6L), awaited);
        assertEquals(Set.of(0L, 1L, 4L), throughFreshSlices);
        array.free();
    }

    /** Nobody calls quiet: puts and atomics arrive by themselves. */
    static void aTokenGoesRoundTheRing(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs longs = shmem.allocateLongs(1);
        SymmetricInts ints = shmem.allocateInts(1);
        for (int lap = 1; lap <= 10; lap++) {
            if (ring.me() == 0) {
                longs.on(ring.next()).put(0, lap);
            }
            assertEquals(lap, longs.waitUntil(0, Cmp.GE, lap));
            if (ring.me() != 0) {
                longs.on(ring.next()).put(0, lap);
            }
            ints.on(ring.previous()).add(0, -1);
            ints.waitUntil(0, Cmp.LE, -lap);
        }
        assertEquals(-10, ints.get(0));
        longs.free();
        ints.free();
    }

    static void setFormsWaitForLateArrivals(Shmem shmem) throws InterruptedException {
        int pes = shmem.nPes();
        SymmetricLongs flags = shmem.allocateLongs(3L * pes);
        for (int form = 0; form < 3; form++) {
            Thread.sleep((shmem.myPe() + form) % 3);
            for (int pe = 0; pe < pes; pe++) {
                flags.on(pe).atomicSet((long) form * pes + shmem.myPe(), shmem.myPe() + 1);
            }
            SymmetricLongs row = flags.slice((long) form * pes, pes);
            long[] expected = LongStream.rangeClosed(1, pes).toArray();
            BitSet seen = new BitSet();
            if (form == 0) {
                row.waitUntilAll(Cmp.EQ, expected);
                seen.set(0, pes);
            }
            for (int calls = 0; calls < pes && seen.cardinality() < pes; calls++) {
                long[] found = form == 1
                        ? new long[] {row.waitUntilAny(Cmp.NE, 0, seen)}
                        : row.waitUntilSome(Cmp.EQ, expected, seen);
                for (long index : found) {
                    assertEquals(index + 1, row.get(index));
                    seen.set((int) index);
                }
            }
            assertEquals(pes, seen.cardinality());
            assertArrayEquals(expected, row.toArray());
        }
        flags.free();
    }

    static void pollingWithTestSeesAPut(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs flag = shmem.allocateLongs(1);
        flag.on(ring.next()).put(0, ring.me() + 1);
        // The case's deadline bounds this.
        while (!flag.test(0, Cmp.NE, 0)) {
            LockSupport.parkNanos(10_000);
        }
        assertEquals(ring.previous() + 1, flag.get(0));
        flag.free();
    }

    static void aTimeoutEndsOnlyAWaitThatIsNotSatisfied(Shmem shmem) throws InterruptedException {
        SymmetricLongs longs = shmem.allocateLongs(2);
        SymmetricInts ints = shmem.allocateInts(1);
        Duration brief = Duration.ofMillis(10);
        long start = System.nanoTime();
        assertEquals(OptionalLong.empty(), longs.waitUntil(0, Cmp.NE, 0, brief));
        assertTrue(System.nanoTime() - start >= brief.toNanos(), "returned early");
        assertEquals(OptionalLong.empty(), longs.waitUntil(0, Cmp.NE, 0, Duration.ZERO));
        assertEquals(OptionalLong.of(0), longs.waitUntil(0, Cmp.LT, 1, Duration.ZERO));
        assertEquals(OptionalInt.empty(), ints.waitUntil(0, Cmp.NE, 0, Duration.ofMillis(1)));
        assertEquals(OptionalInt.of(0), ints.waitUntil(0, Cmp.GT, -1, brief));

        Thread.sleep(shmem.myPe() == 0 ? 20 : 0);
        longs.on(Ring.of(shmem).next()).atomicSet(1, 17);
        assertEquals(OptionalLong.of(17), longs.waitUntil(1, Cmp.GT, 3, Duration.ofSeconds(Long.MAX_VALUE)));
        longs.free();
        ints.free();
    }

    static void anInterruptEndsEveryWaitForm(Shmem shmem) throws InterruptedException {
        for (Element element : Element.WITH_WAITS) {
            TypedArray array = element.allocate(shmem, 2);
            Object one = element.box(1);
            List<Runnable> waits = new ArrayList<>();
            waits.add(() -> array.call("waitUntil", 0L, Cmp.EQ, one));
            waits.add(() -> array.call("waitUntil", 0L, Cmp.EQ, one, Duration.ofHours(1)));
            for (String form : SET_WAITS) {
                waits.add(() -> array.call(form, Cmp.EQ, one));
            }
            List<Background> waiters = new ArrayList<>();
            for (Runnable wait : waits) {
                Background.Work work = () -> assertThrows(WaitInterruptedException.class, wait::run);
                waiters.add(waiters.size() % 2 == 0 ? Background.platform(work) : Background.virtual(work));
            }
            Thread.sleep(5);
            waiters.forEach(Background::interrupt);
            waiters.forEach(Background::join);
            array.assertHolds(new long[2], "after interrupted waits");
            array.free();
        }
    }

    /** {@code comparand} is the argument that stands for {@code comparands}; a null {@code skip} is left out. */
    private static void checkSetForms(TypedArray array, Cmp cmp, long[] comparands, Object comparand, BitSet skip) {
        BitSet skipped = skip == null ? new BitSet() : (BitSet) skip.clone();
        Object[] arguments = skip == null ? new Object[] {cmp, comparand} : new Object[] {cmp, comparand, skip};
        List<Long> satisfied = new ArrayList<>();
        for (int i = 0; i < comparands.length; i++) {
            if (!skipped.get(i) && holds(VALUES[i], cmp, comparands[i])) {
                satisfied.add((long) i);
            }
        }
        int candidates = comparands.length - skipped.cardinality();
        String what = array.element() + " " + cmp + " " + Arrays.toString(comparands) + " skipping " + skip;

        assertEquals(satisfied.size() == candidates, array.call("testAll", arguments), what);
        if (satisfied.size() == candidates) {
            array.call("waitUntilAll", arguments);
        }
        boolean waitReturns = !satisfied.isEmpty() || candidates == 0;
        for (String verb : waitReturns ? List.of("test", "waitUntil") : List.of("test")) {
            long any = (long) array.call(verb + "Any", arguments);
            assertTrue(satisfied.isEmpty() ? any == -1 : satisfied.contains(any), verb + "Any gave " + any + what);
            long[] some = (long[]) array.call(verb + "Some", arguments);
            assertEquals(satisfied, Arrays.stream(some).sorted().boxed().toList(), verb + "Some " + what);
        }
        assertTrue(skip == null || skip.equals(skipped), "the mask is input only");
    }

    private static boolean holds(long value, Cmp cmp, long comparand) {
        return switch (cmp) {
            case EQ -> value == comparand;
            case NE -> value != comparand;
            case GT -> value > comparand;
            case GE -> value >= comparand;
            case LT -> value < comparand;
            case LE -> value <= comparand;
        };
    }
}
