package io.jshmem.it.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.GlobalLock;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricInts;
import io.jshmem.SymmetricLongs;
import io.jshmem.SymmetricShorts;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The memory model, under the bursts of small operations that a network batches. */
public final class BatchingCases {
    private static final long SEED = Long.getLong("matrix.seed", 1);
    private static final int THREADS = 3;
    private static final int BURST = 400;

    private BatchingCases() {}

    /** Two of the threads share the default context, and the third has its own. */
    static void randomOperationsKeepEveryGuarantee(Shmem shmem) throws Exception {
        SymmetricLongs cells = shmem.allocateLongs((long) shmem.nPes() * THREADS * OrderModel.CELLS);
        try (Context own = shmem.world().newContext();
                ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<?>> runs = new ArrayList<>();
            for (int thread = 0; thread < THREADS; thread++) {
                long writer = (long) shmem.myPe() * THREADS + thread;
                Context context = thread == 0 ? own : shmem.defaultContext();
                OrderModel model =
                        new OrderModel(cells, writer * OrderModel.CELLS, context, shmem.nPes(), SEED * 997 + writer);
                runs.add(threads.submit(() -> model.run(Integer.getInteger("matrix.phases", 6))));
            }
            for (Future<?> run : runs) {
                run.get();
            }
        }
        cells.free();
    }

    /** Data and flag take turns at being the batched one and the direct one. */
    static void whoeverSeesAFlagSeesWhatWasFencedBeforeIt(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs data = shmem.allocateLongs(BURST);
        SymmetricLongs flag = shmem.allocateLongs(64);
        for (long round = 1; round <= 9; round++) {
            long[] values = new long[BURST];
            Arrays.fill(values, round);
            for (int i = 0; i < BURST; i++) {
                data.on(ring.next()).put(i, round % 3 == 2 ? -1 : round);
            }
            shmem.fence();
            if (round % 3 == 2) {
                data.on(ring.next()).put(0, values);
                shmem.fence();
            }
            if (round % 3 == 0) {
                flag.on(ring.next()).put(0, values, 0, 64);
            } else {
                flag.on(ring.next()).atomicSet(63, round);
            }
            flag.waitUntil(63, Cmp.EQ, round);
            assertArrayEquals(values, data.toArray(), "round " + round);
            shmem.barrierAll();
        }
        data.free();
        flag.free();
    }

    /** Neither side calls the library while the operations are to arrive. */
    static void aBurstArrivesWithNoLaterCall(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs counter = shmem.allocateLongs(1);
        MemorySegment word = counter.segment();
        for (int round = 1; round <= 3; round++) {
            for (int i = 0; i < BURST; i++) {
                counter.on(ring.next()).add(0, 1);
            }
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
            while ((long) JAVA_LONG.varHandle().getVolatile(word, 0L) < (long) round * BURST) {
                assertTrue(System.nanoTime() < deadline, "the burst did not arrive");
                LockSupport.parkNanos(200_000);
            }
        }
        counter.free();
    }

    static void batchedAtomicsExcludeEveryOtherPath(Shmem shmem) {
        SymmetricDoubles sum = shmem.allocateDoubles(1);
        SymmetricInts count = shmem.allocateInts(1);
        for (int i = 0; i < BURST; i++) {
            sum.on(0).add(0, 0.5);
            count.on(0).add(0, 1);
            if (i % 100 == 99) {
                assertTrue(count.on(0).fetchAdd(0, 0) > i);
            }
        }
        shmem.barrierAll();
        assertEquals(0.5 * BURST * shmem.nPes(), sum.on(0).get(0));
        assertEquals(BURST * shmem.nPes(), count.on(0).get(0));
        sum.free();
        count.free();
    }

    static void unlockCompletesABurst(Shmem shmem) {
        SymmetricLongs cells = shmem.allocateLongs(BURST);
        GlobalLock lock = shmem.newLock();
        int last = shmem.nPes() - 1;
        lock.lock();
        long[] seen = new long[BURST];
        cells.on(last).get(0, seen);
        assertThat(seen).containsOnly(seen[0]);
        for (int i = 0; i < BURST; i++) {
            cells.on(last).put(i, seen[0] + 1);
        }
        lock.unlock();
        shmem.barrierAll();
        assertEquals(shmem.nPes(), cells.on(last).get(BURST - 1));
        lock.free();
        cells.free();
    }

    static void aGatherOfSingleElementsFillsEachInItsPlace(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs longs = shmem.allocateLongs(BURST);
        SymmetricDoubles doubles = shmem.allocateDoubles(BURST);
        for (int i = 0; i < BURST; i++) {
            longs.set(i, (long) shmem.myPe() * BURST + i);
            doubles.set(i, shmem.myPe() - i / 4.0);
        }
        shmem.barrierAll();
        long[] seenLongs = new long[BURST];
        double[] seenDoubles = new double[BURST];
        for (int i = 0; i < BURST; i++) {
            longs.on(ring.next()).getNbi(i, seenLongs, BURST - 1 - i, 1);
            doubles.on(ring.next()).getNbi(i, seenDoubles, BURST - 1 - i, 1);
        }
        Witness.assertEachThrows(
                IndexOutOfBoundsException.class,
                () -> longs.on(ring.next()).getNbi(BURST, seenLongs, 0, 1),
                () -> longs.on(ring.next()).getNbi(0, seenLongs, BURST, 1),
                () -> doubles.on(ring.next()).getNbi(-1, seenDoubles, 0, 1),
                () -> doubles.on(ring.next()).getNbi(0, seenDoubles, -1, 1));
        shmem.quiet();
        for (int i = 0; i < BURST; i++) {
            assertEquals((long) ring.next() * BURST + i, seenLongs[BURST - 1 - i]);
            assertEquals(ring.next() - i / 4.0, seenDoubles[BURST - 1 - i]);
        }
        longs.free();
        doubles.free();
    }

    static void rangedFormsTouchOnlyTheirRange(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricShorts array = shmem.allocateShorts(4);
        array.copyFrom(2, new short[] {9, 3, 4, 9}, 1, 2);
        shmem.barrierAll();
        array.on(ring.next()).putNbi(0, new short[] {9, 9, 1, 2, 9}, 2, 2);
        shmem.barrierAll();
        short[] seen = new short[8];
        array.on(ring.next()).getNbi(1, seen, 1, 2);
        shmem.quiet();
        array.copyTo(0, seen, 4, 4);
        assertArrayEquals(new short[] {0, 2, 3, 0, 1, 2, 3, 4}, seen);
        Witness.assertEachThrows(
                IndexOutOfBoundsException.class,
                () -> array.on(0).getNbi(0, seen, 7, 2),
                () -> array.on(0).putNbi(0, seen, -1, 1),
                () -> array.copyFrom(3, seen, 0, 2),
                () -> array.copyTo(0, seen, 0, -1));
        array.free();
    }
}
