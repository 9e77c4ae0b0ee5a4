package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.GlobalLock;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricInts;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import io.jshmem.it.support.Background;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** Several platform and virtual threads in each PE. */
public final class ThreadCases {
    private static final int THREADS = 4;

    private ThreadCases() {}

    static void threadsCountUnderALock(Shmem shmem) {
        countUnderALock(shmem, 6);
    }

    static void threadsCountWithAtomics(Shmem shmem) {
        countWithAtomics(shmem, 20);
    }

    static void threadsRunCollectivesOnDifferentTeamsAtOnce(Shmem shmem) {
        List<Team> teams = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            teams.add(shmem.world().splitStrided(0, 1, shmem.nPes()).orElseThrow());
        }
        SymmetricLongs sums = shmem.allocateLongs(100 * THREADS);
        inThreads(thread -> {
            SymmetricLongs own = sums.slice(100L * thread, 100);
            for (long round = 1; round <= 8; round++) {
                own.fill(round + thread);
                teams.get(thread).allReduce(Op.SUM, own, own);
                assertEquals((round + thread) * shmem.nPes(), own.get(99));
                assertEquals(thread, teams.get(thread).allReduce(Op.MAX, (long) thread));
            }
        });
        sums.free();
        teams.forEach(Team::destroy);
    }

    /** Far more waiters than carrier threads, and the thread that frees them starts last. */
    static void waitingVirtualThreadsLetOthersRun(Shmem shmem) {
        int waiters = 2 * Runtime.getRuntime().availableProcessors() + 8;
        SymmetricLongs flag = shmem.allocateLongs(1);
        List<Background> threads = new ArrayList<>();
        for (int i = 0; i < waiters; i++) {
            threads.add(Background.virtual(() -> assertEquals(5, flag.waitUntil(0, Cmp.NE, 0))));
        }
        threads.add(Background.virtual(() -> flag.on(Ring.of(shmem).next()).atomicSet(0, 5)));
        threads.forEach(Background::join);
        flag.free();
    }

    static void collectivesQuietAndLockKeepAnInterrupt(Shmem shmem) throws InterruptedException {
        GlobalLock lock = shmem.newLock();
        Thread.sleep(shmem.myPe() == 0 ? 20 : 0);
        Thread.currentThread().interrupt();
        try {
            SymmetricLongs count = shmem.allocateLongs(1);
            lock.lock();
            count.on(0).put(0, count.on(0).get(0) + 1);
            shmem.quiet();
            lock.unlock();
            shmem.barrierAll();
            assertEquals(shmem.nPes(), shmem.world().broadcast(count.get(0), 0));
            count.free();
            assertTrue(Thread.currentThread().isInterrupted());
        } finally {
            Thread.interrupted();
        }
        lock.free();
    }

    static void countUnderALock(Shmem shmem, int each) {
        GlobalLock lock = shmem.newLock();
        SymmetricLongs count = shmem.allocateLongs(1);
        inThreads(_ -> {
            for (int i = 0; i < each; i++) {
                lock.lock();
                long seen = count.on(0).get(0);
                if (i % 4 == 0) {
                    LockSupport.parkNanos(10_000);
                }
                count.on(0).put(0, seen + 1);
                lock.unlock();
            }
        });
        shmem.barrierAll();
        assertEquals((long) each * THREADS * shmem.nPes(), count.on(0).get(0));
        count.free();
        lock.free();
    }

    /** Half of the threads share the default context. Every kind of addition meets the others on one word. */
    static void countWithAtomics(Shmem shmem, int each) {
        SymmetricLongs longs = shmem.allocateLongs(1);
        SymmetricInts ints = shmem.allocateInts(2);
        inThreads(thread -> {
            try (Context own = shmem.world().newContext()) {
                Context context = thread < THREADS / 2 ? own : shmem.defaultContext();
                for (int i = 0; i < each; i++) {
                    switch (i % 4) {
                        case 0 -> longs.on(0, context).add(0, 1);
                        case 1 -> longs.on(0, context).fetchAdd(0, 1);
                        case 2 -> longs.on(0, context).fetchAddNbi(0, 1);
                        default -> longs.on(0, context).accumulate(Op.SUM, 0, new long[] {1});
                    }
                    ints.on(shmem.nPes() - 1, context).add(thread % 2, 1);
                }
                context.quiet();
            }
        });
        shmem.world().sync();
        long total = (long) each * THREADS * shmem.nPes();
        assertEquals(total, longs.on(0).atomicGet(0));
        assertEquals(total / 2, ints.on(shmem.nPes() - 1).atomicGet(0));
        assertEquals(total / 2, ints.on(shmem.nPes() - 1).atomicGet(1));
        longs.free();
        ints.free();
    }

    private static void inThreads(IntConsumer work) {
        List<Background> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            int number = i;
            Background.Work task = () -> work.accept(number);
            threads.add(i % 2 == 0 ? Background.platform(task) : Background.virtual(task));
        }
        threads.forEach(Background::join);
    }
}
