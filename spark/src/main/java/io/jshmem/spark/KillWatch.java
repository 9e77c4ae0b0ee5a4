package io.jshmem.spark;

import io.jshmem.Shmem;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** Ends a task's job when Spark kills the task. Spark only sets a flag, and a PE that waits would keep its slot for ever. */
final class KillWatch implements AutoCloseable {
    private static final long NANOS_BETWEEN_LOOKS = 50_000_000;

    private final TaskContext context;
    private final Thread task = Thread.currentThread();
    private final Thread watcher =
            Thread.ofPlatform().daemon().name("jshmem-spark-watch").unstarted(this::watch);
    private volatile boolean closed;
    private @Nullable Shmem shmem;

    /** For the task's thread. */
    KillWatch(TaskContext context) {
        this.context = context;
        watcher.start();
    }

    synchronized void joined(Shmem pe) {
        shmem = pe;
    }

    private void watch() {
        while (!closed && !(context.isInterrupted() && endJob())) {
            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
        }
    }

    /** A PE that is still joining can only be interrupted. It may join all the same, so the watch then goes on. */
    private synchronized boolean endJob() {
        if (shmem != null) {
            shmem.cancel("Spark killed the task of partition " + context.partitionId());
        } else if (!closed) {
            task.interrupt();
        }
        return shmem != null;
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        LockSupport.unpark(watcher);
        try {
            watcher.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
