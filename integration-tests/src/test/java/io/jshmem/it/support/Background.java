package io.jshmem.it.support;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Work on another thread, whose failure comes out of {@link #join()}. */
public final class Background {
    private static final long DEADLINE_SECONDS = 120;

    private final FutureTask<Void> task;
    private final Thread thread;

    /** What the thread does. */
    public interface Work {
        void run() throws Exception;
    }

    private Background(Thread.Builder builder, Work work) {
        Callable<Void> callable = () -> {
            work.run();
            return null;
        };
        task = new FutureTask<>(callable);
        thread = builder.start(task);
    }

    public static Background platform(Work work) {
        return new Background(Thread.ofPlatform().daemon(), work);
    }

    public static Background virtual(Work work) {
        return new Background(Thread.ofVirtual(), work);
    }

    public void interrupt() {
        thread.interrupt();
    }

    /** Waits for the end of the work, and fails if it threw or takes too long. */
    public void join() {
        try {
            task.get(DEADLINE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new AssertionError("A background thread failed: " + e.getCause(), e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("Gave up waiting for a background thread", e);
        }
    }
}
