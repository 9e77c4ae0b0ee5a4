package io.jshmem.runtime.bootstrap;

import io.jshmem.JobExitException;
import io.jshmem.spi.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Starts the PEs of a job as threads, and sees it to its end. */
public final class ThreadJob {
    /** The most threads in one job. */
    public static final int MOST_PES = 16_384;

    private static final long LOOK_MILLIS = 20;

    /** The life of one PE. */
    public interface Body {
        void run() throws Exception;
    }

    private final ThreadJobState state;
    private final CountDownLatch running;
    private final Duration grace;
    private final Duration limit;
    private final List<Thread> threads = new ArrayList<>();

    public ThreadJob(int pes, Settings settings) {
        state = new ThreadJobState(pes);
        running = new CountDownLatch(pes);
        grace = settings.getDuration("runtime.grace-period");
        limit = settings.getDuration("bootstrap.threads.timeout");
    }

    /**
     * Runs {@code body} on every PE and returns the first failure. At the time limit, or on an interrupt, the job fails with a table
     * of where each PE waits. After a failure, PEs that outlast the grace period are interrupted and left behind.
     */
    public Optional<Throwable> run(Body body) {
        for (int pe = 0; pe < state.size() && state.ending() == null; pe++) {
            start(pe, body);
        }
        boolean interrupted = false;
        long start = System.nanoTime();
        try {
            while (state.ending() == null && !running.await(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                if (!limit.isZero() && System.nanoTime() - start > limit.toNanos()) {
                    state.fail(-1, new TimeoutException(hang("did not end within " + limit.toMillis() + " ms")));
                }
            }
        } catch (InterruptedException e) {
            interrupted = true;
            state.fail(-1, new InterruptedException(hang("was interrupted")));
        }
        ThreadJobState.Ending ending = state.ending();
        if (ending != null) {
            interrupted |= !windUp(ending.cause() instanceof JobExitException ? Duration.ZERO : grace);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return Optional.ofNullable(ending).map(ThreadJobState.Ending::cause);
    }

    private void start(int pe, Body body) {
        Runnable life = () -> {
            try {
                body.run();
            } catch (Throwable e) {
                state.fail(pe, e);
            } finally {
                running.countDown();
            }
        };
        ThreadRank place = new ThreadRank(state, pe);
        try {
            // Daemons, so that a PE which computes for ever after a failure does not keep the JVM alive.
            threads.add(Thread.ofPlatform()
                    .name("PE " + pe)
                    .daemon()
                    .start(() -> ScopedValue.where(ThreadRank.CURRENT, place).run(life)));
        } catch (OutOfMemoryError e) {
            state.fail(pe, e);
        }
    }

    /** Returns false if this thread was interrupted. */
    private boolean windUp(Duration beforeInterrupt) {
        try {
            if (!running.await(beforeInterrupt.toNanos(), TimeUnit.NANOSECONDS)) {
                threads.forEach(Thread::interrupt);
                var _ = running.await(grace.toNanos(), TimeUnit.NANOSECONDS);
            }
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    private String hang(String what) {
        return "The job " + what + ".\n" + state.waitTable();
    }
}
