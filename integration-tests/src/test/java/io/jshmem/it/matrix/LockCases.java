package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Cmp;
import io.jshmem.GlobalLock;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.it.support.Background;

/** The global lock. */
public final class LockCases {
    private LockCases() {}

    /** Nobody calls quiet: unlocking completes the put. */
    static void aLockGuardsPlainGetsAndPuts(Shmem shmem) {
        GlobalLock lock = shmem.newLock();
        SymmetricLongs count = shmem.allocateLongs(1);
        int owner = shmem.nPes() - 1;
        for (int i = 0; i < 25; i++) {
            if (i % 3 != 0 || !lock.tryLock()) {
                lock.lock();
            }
            count.on(owner).put(0, count.on(owner).get(0) + 1);
            lock.unlock();
        }
        shmem.world().sync();
        assertEquals(25L * shmem.nPes(), count.on(owner).get(0));
        count.free();
        lock.free();
    }

    static void tryLockFailsOnlyWhileThatLockIsHeld(Shmem shmem) {
        GlobalLock held = shmem.newLock();
        GlobalLock other = shmem.newLock();
        for (int holder = 0; holder < shmem.nPes(); holder++) {
            if (shmem.myPe() == holder) {
                assertTrue(held.tryLock());
                Background.virtual(() -> assertFalse(held.tryLock())).join();
            }
            shmem.barrierAll();
            if (shmem.myPe() != holder) {
                assertFalse(held.tryLock());
            }
            other.lock();
            other.unlock();
            shmem.barrierAll();
            if (shmem.myPe() == holder) {
                held.unlock();
            }
            shmem.barrierAll();
        }
        held.free();
        other.free();
    }

    static void exactlyOneOfManyTriesWins(Shmem shmem) {
        GlobalLock lock = shmem.newLock();
        for (int round = 0; round < 10; round++) {
            boolean won = lock.tryLock();
            assertEquals(1, shmem.world().allReduce(Op.SUM, won ? 1L : 0L));
            if (won) {
                lock.unlock();
            }
            shmem.barrierAll();
        }
        lock.free();
    }

    static void onlyTheHoldingThreadUnlocksAndNeverLocksAgain(Shmem shmem) {
        GlobalLock lock = shmem.newLock();
        assertThrows(IllegalStateException.class, lock::unlock);
        lock.lock();
        assertThrows(IllegalStateException.class, lock::lock);
        assertThrows(IllegalStateException.class, lock::tryLock);
        Background.platform(() -> assertThrows(IllegalStateException.class, lock::unlock))
                .join();
        lock.unlock();
        assertThrows(IllegalStateException.class, lock::unlock);
        lock.lock();
        lock.unlock();
        lock.free();
        assertThrows(IllegalStateException.class, lock::lock);
        assertThrows(IllegalStateException.class, lock::tryLock);
    }

    /**
     * A program cannot see that a PE has joined the queue, so PEs come some time apart. On a busy machine that may be
     * too little, and the gap grows. Luck will hardly give an unfair lock three orders in a row.
     */
    @MinPes(3)
    static void firstComeFirstServed(Shmem shmem) throws InterruptedException {
        boolean fair = false;
        for (int gap = 8; gap <= 1000 && !fair; gap *= 5) {
            fair = servesInOrder(shmem, gap, 0, 1)
                    && servesInOrder(shmem, gap, 0, -1)
                    && servesInOrder(shmem, gap, 2, 1);
        }
        assertTrue(fair, "PEs that came a second apart were served in another order");
    }

    private static boolean servesInOrder(Shmem shmem, int gapMillis, int first, int direction)
            throws InterruptedException {
        GlobalLock lock = shmem.newLock();
        SymmetricLongs go = shmem.allocateLongs(1);
        SymmetricLongs tickets = shmem.allocateLongs(1);
        int place = Math.floorMod(direction * (shmem.myPe() - first), shmem.nPes());
        int successor = Math.floorMod(shmem.myPe() + direction, shmem.nPes());
        if (place > 0) {
            go.waitUntil(0, Cmp.EQ, 1);
            Thread.sleep(gapMillis);
            go.on(successor).atomicSet(0, 1);
        }
        lock.lock();
        if (place == 0) {
            go.on(successor).atomicSet(0, 1);
            go.waitUntil(0, Cmp.EQ, 1);
            Thread.sleep(gapMillis);
        }
        long ticket = tickets.on(0).fetchAdd(0, 1);
        lock.unlock();
        boolean inOrder = shmem.world().allReduce(Op.MIN, ticket == place ? 1L : 0L) == 1;
        tickets.free();
        go.free();
        lock.free();
        return inOrder;
    }
}
