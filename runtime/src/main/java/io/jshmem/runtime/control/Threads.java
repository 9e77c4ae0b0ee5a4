package io.jshmem.runtime.control;

import java.time.Duration;

/** Waits for the threads of a job that ends, which must be gone when its last call returns. */
public final class Threads {
    /** For a thread whose socket has been closed. */
    public static final Duration SOON = Duration.ofSeconds(5);

    private Threads() {}

    /** Keeps an interrupt for the caller, and returns at once on {@code thread} itself. */
    public static void join(Thread thread, Duration limit) {
        boolean interrupted = false;
        long end = System.nanoTime() + limit.toNanos();
        while (!thread.equals(Thread.currentThread()) && thread.isAlive() && end - System.nanoTime() > 0) {
            try {
                var _ = thread.join(Duration.ofNanos(end - System.nanoTime()));
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
