package io.jshmem.runtime.memory;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes the other threads of this JVM notice that storages have ended. Their checks are plain reads, which the JIT lifts
 * out of loops. The JDK has the same problem with arenas, and solves it when a shared one closes: it stops each thread
 * in turn, and sends one that is in compiled code with memory accesses back to the interpreter. Any arena will do.
 */
final class OtherThreads {
    /** A thread that the JIT has not reached may be found within an access many times in a row, but not in the same. */
    private static final int MOST_LOOKS = 200;

    private static final long NANOS_BETWEEN_LOOKS = 50_000;

    /** How many rounds of {@link #awaitAccesses} have started. */
    private static final AtomicLong ROUNDS = new AtomicLong();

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
     * As {@link #refresh()}, and waits for threads that were stopped between the check and the load or store of a single
     * element. One round serves all the PEs of a JVM that asked before it started.
     */
    static synchronized void awaitAccesses(long since) {
        if (ROUNDS.get() > since) {
            return;
        }
        ROUNDS.incrementAndGet();
        refresh();
        for (Thread thread : platformThreads()) {
            for (int looks = 0; looks < MOST_LOOKS && isWithinAccess(thread); looks++) {
                LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
            }
        }
    }

    private static Thread[] platformThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount()];
        return Arrays.copyOf(threads, root.enumerate(threads));
    }

    /** Whether the innermost of our frames is an array's or a view's. */
    private static boolean isWithinAccess(Thread thread) {
        if (thread.equals(Thread.currentThread()) || thread.getState() != Thread.State.RUNNABLE) {
            return false;
        }
        for (StackTraceElement frame : thread.getStackTrace()) {
            String owner = frame.getClassName();
            if (owner.startsWith("io.jshmem.Symmetric") || owner.startsWith("io.jshmem.Remote")) {
                return true;
            }
            if (owner.startsWith("io.jshmem.") && !owner.equals(Storage.class.getName())) {
                return false;
            }
        }
        return false;
    }
}
