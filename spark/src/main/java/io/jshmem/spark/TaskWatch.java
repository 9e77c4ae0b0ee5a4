package io.jshmem.spark;

import io.jshmem.Shmem;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.BarrierTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * A thread beside a barrier task, for two things that Spark leaves undone. Spark kills a task by a flag, and a PE that
 * waits would keep its slot for ever, so the watch cancels the job. And Spark's all-gather sleeps a whole second before it
 * looks for the answer, but looks at once after an interrupt, so the watch cuts that sleep short.
 */
final class TaskWatch implements AutoCloseable {
    private static final long NANOS_BETWEEN_LOOKS = 20_000_000;

    private final BarrierTaskContext context;
    private final Thread task = Thread.currentThread();
    private final Thread watcher =
            Thread.ofPlatform().daemon().name("jshmem-spark-watch").unstarted(this::watch);
    private boolean gathering;
    private boolean closed;
    private @Nullable Shmem shmem;

    /** For the task's thread, as all calls are. */
    TaskWatch(BarrierTaskContext context) {
        this.context = context;
        watcher.start();
    }

    String[] allGather(String line) {
        setGathering(true);
        try {
            return context.allGather(line);
        } finally {
            setGathering(false);
            // It may be ours. If it was Spark's kill, the flag still says so.
            var _ = Thread.interrupted();
        }
    }

    synchronized void joined(Shmem pe) {
        shmem = pe;
    }

    private synchronized void setGathering(boolean now) {
        gathering = now;
    }

    private void watch() {
        while (look()) {
            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
        }
    }

    /** Says whether to look again. A PE that is still joining can only be interrupted, and may join all the same. */
    private synchronized boolean look() {
        if (closed) {
            return false;
        }
        if (context.isInterrupted() && shmem != null) {
            shmem.cancel("Spark killed the task of partition " + context.partitionId());
            return false;
        }
        if (gathering ? sleepsInAllGather() : context.isInterrupted()) {
            task.interrupt();
        }
        return true;
    }

    private boolean sleepsInAllGather() {
        String called = "";
        for (StackTraceElement frame : task.getStackTrace()) {
            if (!frame.getClassName().equals(Thread.class.getName())) {
                return called.equals("sleep") && frame.getClassName().equals(BarrierTaskContext.class.getName());
            }
            called = frame.getMethodName();
        }
        return false;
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
