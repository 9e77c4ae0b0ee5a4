package io.jshmem.spml.ucx;

import io.jshmem.spi.ComponentException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Hands fetched data to the program, on whichever thread drives progress, and keeps a failure for the one that asked. */
final class Landing {
    private volatile @Nullable Throwable failure;

    /** Under the worker's lock. */
    private boolean cancelled;

    /** {@code delivery} runs the program's code, or copies to a {@link MemorySegment} that it may have closed. */
    void deliver(Runnable delivery) {
        try {
            if (!cancelled) {
                delivery.run();
            }
        } catch (RuntimeException | InternalError e) {
            failure = e;
        }
    }

    /** Drops whatever arrives from now on. */
    void cancel(Worker worker) {
        worker.lock();
        try {
            cancelled = true;
        } finally {
            worker.unlock();
        }
    }

    /** Throws a failure, once. */
    void check() {
        Throwable cause = failure;
        if (cause != null) {
            failure = null;
            String message = "cannot store what a get fetched: " + cause.getMessage();
            throw cause instanceof IllegalStateException
                    ? new IllegalStateException(message + ". Keep its destination open until quiet", cause)
                    : new ComponentException(message, cause);
        }
    }
}
