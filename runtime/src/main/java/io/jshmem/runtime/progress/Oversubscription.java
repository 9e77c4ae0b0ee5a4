package io.jshmem.runtime.progress;

/**
 * Learns from how long yields take who else wants this core. Counting PEs and cores would miss unrelated processes,
 * the program's own threads and containers that share a machine. Threads update it without a lock: it is only a hint.
 */
final class Oversubscription {
    /**
     * A yield that took longer ran another thread, most likely a PE that spinning would hold up. That takes two system
     * calls and two switches, so where one call is slow, as in some virtual machines, the quickest yield sets the limit.
     */
    private static final long SWITCHED_NANOS = 1_200;

    private static final double SWITCHED_OVER_QUICKEST = 2.3;

    /** A yield that took longer cost a whole time slice, so the other thread does not yield back. */
    private static final long SLICE_NANOS = 700_000;

    private static final int QUICK_YIELDS_TO_SPIN_AGAIN = 16;
    private static final long SHORTEST_BAN_NANOS = 1_000_000;
    private static final long LONGEST_BAN_NANOS = 250_000_000;

    /**
     * While a job warms up, the thread that takes whole slices is the JIT, and yielding lets it finish soonest. A ban
     * would send waits to sleep, and give it that code to compile too. Beside a real rival this much is lost, once.
     */
    private static final long COMPILERS_DUE_NANOS = 400_000_000;

    private long owedToCompilers = COMPILERS_DUE_NANOS;
    private long quickestNanos = 2 * SWITCHED_NANOS;
    private int quickYieldsOwed;
    private long banNanos = SHORTEST_BAN_NANOS;
    private long banEnd = System.nanoTime() - LONGEST_BAN_NANOS;

    boolean allowsSpinning() {
        return quickYieldsOwed <= 0;
    }

    boolean allowsYielding(long now) {
        return now - banEnd >= 0;
    }

    void yielded(long before, long after) {
        long took = after - before;
        quickestNanos = Math.min(quickestNanos, took);
        if (took < Math.max(SWITCHED_NANOS, SWITCHED_OVER_QUICKEST * quickestNanos)) {
            quickYieldsOwed = Math.max(0, quickYieldsOwed - 1);
        } else if (took < SLICE_NANOS) {
            quickYieldsOwed = QUICK_YIELDS_TO_SPIN_AGAIN;
        } else if (owedToCompilers > 0) {
            owedToCompilers -= took;
        } else {
            boolean persists = before - banEnd < took;
            banNanos = persists ? Math.min(4 * banNanos, LONGEST_BAN_NANOS) : SHORTEST_BAN_NANOS;
            banEnd = after + banNanos;
            quickYieldsOwed = 0;
        }
    }
}
