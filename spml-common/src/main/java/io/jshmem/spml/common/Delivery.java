package io.jshmem.spml.common;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Hands fetched data to the program, on whichever thread drives progress, and keeps a failure for the one that asked. */
final class Delivery {
    private volatile @Nullable Throwable failure;

    /** Under the engine's lock. */
    private boolean cancelled;

    /** {@code action} runs the program's code, or copies to a {@link MemorySegment} that it may have closed. */
    void deliver(Runnable action) {
        try {
            if (!cancelled) {
                action.run();
            }
        } catch (RuntimeException | InternalError e) {
            failure = e;
        }
    }

    /** Drops whatever arrives from now on. */
    void cancel(Engine engine) {
        engine.lock();
        try {
            cancelled = true;
        } finally {
            engine.unlock();
        }
    }

    /** Throws a failure, once. */
    void check() {
        Throwable cause = failure;
        if (cause != null) {
            failure = null;
            throw LocalMemory.cannotStore(cause);
        }
    }
}
