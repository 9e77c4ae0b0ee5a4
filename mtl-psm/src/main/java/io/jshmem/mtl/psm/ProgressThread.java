package io.jshmem.mtl.psm;

import java.util.concurrent.locks.LockSupport;

/** Serves peers while the program only computes. PSM2 has nothing to sleep on, so it polls, ever more seldom. */
final class ProgressThread implements Runnable {
    /** Long enough to catch the next request of a peer that waits for each answer. */
    private static final long SPIN_NANOS = 30_000;

    /** It oversleeps by at most this fraction of the time for which nothing has come. */
    private static final int OVERSLEEP_DIVISOR = 2;

    private static final long STOP_MILLIS = 100;

    private final Hub hub;
    private final long longestSleepNanos;
    private final Thread thread;
    private volatile boolean stopped;

    private ProgressThread(Hub hub, long longestSleepNanos) {
        this.hub = hub;
        this.longestSleepNanos = longestSleepNanos;
        thread = Thread.ofPlatform().name("jshmem psm progress").daemon().unstarted(this);
    }

    static ProgressThread start(Hub hub, long longestSleepNanos) {
        ProgressThread progress = new ProgressThread(hub, longestSleepNanos);
        progress.thread.start();
        return progress;
    }

    @Override
    public void run() {
        try {
            serve();
        } catch (RuntimeException | Error e) {
            // The next call or wait of each PE reports it.
            hub.broke(e);
        }
    }

    private void serve() {
        long lastWork = System.nanoTime() - OVERSLEEP_DIVISOR * longestSleepNanos;
        long seenPolls = 0;
        while (!stopped) {
            boolean worked = hub.progress(false);
            long now = System.nanoTime();
            if (worked) {
                lastWork = now;
            }
            long polls = hub.waiterPolls();
            if (hub.hasToConnect()) {
                LockSupport.parkNanos(worked ? 0 : SPIN_NANOS);
            } else if (polls != seenPolls) {
                // A waiter is at it, and would only lose its core and the lock to us.
                seenPolls = polls;
                LockSupport.parkNanos(longestSleepNanos);
            } else if (now - lastWork < SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(Math.min((now - lastWork) / OVERSLEEP_DIVISOR, longestSleepNanos));
            }
        }
    }

    void rouse() {
        LockSupport.unpark(thread);
    }

    /** Does not wait long, since the thread may be stuck in a reply to a dead peer. */
    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
        try {
            thread.join(STOP_MILLIS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
