package io.jshmem.spml.common;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Serves peers while the program computes. Between their requests it sleeps until the library's next event or, if there
 * are none, polls ever more seldom. While another thread polls it stands by, parked for a millisecond at a time, so that
 * a message does not wake it to compete for the core and the lock.
 */
public final class ProgressThread {
    /** A thread that polled within this time is taken to be polling still. */
    private static final long POLLING_NANOS = 100_000;

    /** Also the longest that a request waits when the program goes from polling to computing. */
    private static final long STANDBY_NANOS = 1_000_000;

    /** Keep-alives and the report of a lost peer need a turn now and then. */
    private static final int LONGEST_WAIT_MILLIS = 100;

    /** Long enough to catch the next request of a peer that waits for each answer. */
    private static final long SPIN_NANOS = 30_000;

    /** Without events it oversleeps by at most this fraction of the time for which nothing has come. */
    private static final int OVERSLEEP_DIVISOR = 2;

    /** Work can come between a time-out and the next turn by chance, but hardly so often in a row. */
    private static final int MISSED_EVENTS_TO_POLL = 3;

    /**
     * EFA's descriptor stays readable for good after its first event, and only waiting on it would burn a core. A sound one
     * gives empty events too, when another thread takes the work, so the wait still follows each rest.
     */
    private static final int EMPTY_EVENTS_TO_REST = 64;

    private final ProgressTask task;
    private final long longestSleepNanos;
    private final Thread thread;
    private final AtomicLong lastCallerPoll = new AtomicLong(System.nanoTime() - POLLING_NANOS);
    private volatile boolean stopped;
    private int missedEvents;

    /** {@code longestSleepNanos} is how long an idle PE may keep a peer waiting where the library has no events. */
    public ProgressThread(String name, ProgressTask task, long longestSleepNanos) {
        this.task = task;
        this.longestSleepNanos = longestSleepNanos;
        thread = Thread.ofPlatform().daemon().name(name).unstarted(this::run);
    }

    /** Starts it. */
    public void start() {
        thread.start();
    }

    /** Notes that a waiting thread has polled, so that this one can stand by. */
    public void callerPolls() {
        long now = System.nanoTime();
        if (now - lastCallerPoll.getOpaque() > 0) {
            lastCallerPoll.setOpaque(now);
        }
    }

    /** Notes that a thread is in the middle of a long transfer, and will poll again within {@code nanos}. */
    public void callerPollsWithin(long nanos) {
        lastCallerPoll.setOpaque(System.nanoTime() + nanos);
    }

    /** Whether it is the caller. */
    public boolean isCurrent() {
        return thread.equals(Thread.currentThread());
    }

    /** Unparks it. If it waits for an event, the task must end that wait. */
    public void unpark() {
        LockSupport.unpark(thread);
    }

    /** Has it end after its turn or its wait for an event. */
    public void stop() {
        stopped = true;
        unpark();
    }

    /** Waits at most so long for it to end. Keeps the caller's interrupt status. */
    public void join(Duration limit) {
        long start = System.nanoTime();
        boolean interrupted = false;
        while (true) {
            try {
                var _ = thread.join(limit.minusNanos(System.nanoTime() - start));
                break;
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            serve();
        } catch (RuntimeException | Error e) {
            task.broke(e);
        }
    }

    private void serve() {
        long lastWork = System.nanoTime() - OVERSLEEP_DIVISOR * longestSleepNanos;
        boolean timedOut = false;
        int emptyEvents = 0;
        while (!stopped) {
            long now = System.nanoTime();
            if (now - lastCallerPoll.getOpaque() < POLLING_NANOS && !task.isUrgent()) {
                timedOut = false;
                LockSupport.parkNanos(STANDBY_NANOS);
                continue;
            }
            ProgressTask.Outcome outcome = task.turn();
            if (outcome == ProgressTask.Outcome.BUSY) {
                lastWork = now;
                emptyEvents = 0;
                missedEvents += timedOut ? 1 : 0;
                timedOut = false;
            } else if (outcome == ProgressTask.Outcome.ARMED && missedEvents < MISSED_EVENTS_TO_POLL) {
                if (emptyEvents == EMPTY_EVENTS_TO_REST) {
                    rest(task.isUrgent() ? SPIN_NANOS : now - lastWork);
                }
                boolean event = task.awaitEvent(LONGEST_WAIT_MILLIS);
                // Another thread may have ended the wait early, which says nothing about the library's events.
                timedOut = !event && System.nanoTime() - now >= LONGEST_WAIT_MILLIS * 1_000_000L;
                missedEvents = event ? 0 : missedEvents;
                emptyEvents = event ? Math.min(emptyEvents + 1, EMPTY_EVENTS_TO_REST) : 0;
            } else {
                timedOut = false;
                rest(task.isUrgent() ? SPIN_NANOS : now - lastWork);
            }
        }
    }

    private void rest(long idleNanos) {
        if (idleNanos < SPIN_NANOS) {
            Thread.onSpinWait();
        } else {
            LockSupport.parkNanos(Math.min(idleNanos / OVERSLEEP_DIVISOR, longestSleepNanos));
        }
    }
}
