package io.jshmem.spml.ucx;

import io.jshmem.os.Poll;
import io.jshmem.spi.Waiter;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Serves peers while the program computes, asleep on UCX's descriptor between their requests. While another thread polls
 * it naps instead, off the descriptor, so that a message does not wake it to compete for the core and the lock.
 */
final class ProgressThread {
    /** A thread that polled within this time is taken to be polling still. */
    private static final long POLLING_NANOS = 100_000;

    /** Also the longest that a request waits when the program goes from polling to computing. */
    private static final long NAP_NANOS = 1_000_000;

    /** UCX's keep-alive and the report of a lost peer need a turn now and then. */
    private static final int LONGEST_SLEEP_MILLIS = 100;

    private final Worker worker;
    private final Waiter waiter;
    private final int descriptor;
    private final Thread thread;
    private final AtomicLong lastCallerPoll = new AtomicLong(System.nanoTime() - POLLING_NANOS);

    /** Whether it sleeps on the descriptor, or is about to. Set under the worker's lock. */
    private volatile boolean armed;

    ProgressThread(Worker worker, Waiter waiter, int descriptor, int myPe) {
        this.worker = worker;
        this.waiter = waiter;
        this.descriptor = descriptor;
        thread = Thread.ofPlatform().daemon().name("jshmem-ucx-" + myPe).unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    void callerPolls() {
        lastCallerPoll.setOpaque(System.nanoTime());
    }

    /** Says whether the caller, which holds the worker's lock, must signal the descriptor to wake this thread. */
    boolean disarm() {
        if (!armed) {
            return false;
        }
        armed = false;
        return true;
    }

    /** The worker has stopped. Keeps the caller's interrupt status. */
    void join() {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        while (!worker.isStopped()) {
            if (System.nanoTime() - lastCallerPoll.getOpaque() < POLLING_NANOS) {
                LockSupport.parkNanos(NAP_NANOS);
            } else if (serve()) {
                waiter.wake();
            } else if (armed) {
                var _ = Poll.awaitReadable(descriptor, LONGEST_SLEEP_MILLIS);
                armed = false;
            }
        }
    }

    private boolean serve() {
        worker.lock();
        try {
            if (worker.isStopped()) {
                return false;
            }
            boolean worked = worker.poll();
            armed = !worked && worker.arm();
            return worked;
        } finally {
            worker.unlock();
        }
    }
}
