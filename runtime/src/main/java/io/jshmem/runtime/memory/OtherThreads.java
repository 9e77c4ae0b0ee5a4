package io.jshmem.runtime.memory;

import java.lang.foreign.Arena;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes the other threads of this JVM notice that storages have ended. Their checks are plain reads, which the JIT lifts
 * out of loops. The JDK has the same problem with arenas, and solves it when a shared one closes: it stops each thread
 * in turn, and sends one that is in compiled code with memory accesses back to the interpreter. Any arena will do.
 */
final class OtherThreads {
    private static final long NANOS_TO_WAIT = 100_000_000;
    private static final long NANOS_BETWEEN_LOOKS = 50_000;

    /** How many rounds of {@link #awaitAccesses} have started. */
    private static final AtomicLong ROUNDS = new AtomicLong();

    private static boolean lastRoundWasClear;

    private OtherThreads() {}

    /** From now on every check sees what this thread has written, and this thread sees every {@link RunningCalls}. */
    @SuppressWarnings("MustBeClosedChecker") // Closing it is the point: that stops every thread for a moment.
    static void refresh() {
        Arena.ofShared().close();
    }

    /** Call it after ending storages, and pass the result to {@link #awaitAccesses}. */
    static long now() {
        return ROUNDS.get();
    }

    /**
     * As {@link #refresh()}, and waits a moment for threads that are between the check and the load or store of a single
     * element. One round serves all the PEs of a JVM that asked before it started.
     *
     * @return whether every thread has been seen outside such an access. If not, one may still touch an ended storage.
     */
    static synchronized boolean awaitAccesses(long since) {
        if (ROUNDS.get() <= since) {
            ROUNDS.incrementAndGet();
            lastRoundWasClear = false;
            refresh();
            lastRoundWasClear = awaitEachOutside();
        }
        return lastRoundWasClear;
    }

    /** A thread that was seen outside once is done with: its next access checks afresh. */
    private static boolean awaitEachOutside() {
        Set<Long> within = ThreadStacks.withinAnAccess();
        long start = System.nanoTime();
        while (!within.isEmpty() && System.nanoTime() - start < NANOS_TO_WAIT) {
            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
            within.retainAll(ThreadStacks.withinAnAccess());
        }
        return within.isEmpty();
    }
}
