package io.jshmem.runtime.rma;

/**
 * Tells when a PE's small operations come so quickly that batches pay. Threads update it without a lock, as either answer
 * is right.
 */
final class Burst {
    /** An operation is in quick succession if the program spent less than this since the last, or less than that took. */
    private static final long QUICK_NANOS = 2_000;

    private static final long LONGEST_QUICK_NANOS = 20_000;

    private volatile boolean on;
    private int needed = 1;
    private int streak;
    private long began;
    private long quickUntil = System.nanoTime();

    /** Notes a small operation only if a burst is on, and says whether one is. */
    boolean continues() {
        boolean goesOn = on;
        if (goesOn) {
            streak++;
        }
        return goesOn;
    }

    /** Notes a small operation, and says whether it is part of a burst. If not, {@link #loneOneEnded} must follow. */
    boolean includesNext(int threshold) {
        if (continues()) {
            return true;
        }
        began = System.nanoTime();
        streak = began - quickUntil < 0 ? streak + 1 : 1;
        needed = threshold;
        on = streak > threshold;
        return on;
    }

    void loneOneEnded() {
        long now = System.nanoTime();
        quickUntil = now + Math.clamp(now - began, QUICK_NANOS, LONGEST_QUICK_NANOS);
    }

    /** The program waits. If it issued a whole burst since its last wait, it will most likely do so again. */
    void pause() {
        if (streak != 0) {
            if (on && Integer.compareUnsigned(streak, needed) < 0) {
                on = false;
            }
            streak = 0;
        }
    }

    void end() {
        on = false;
    }
}
