package io.jshmem.runtime.rma;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps the first failure of operations that finish on another thread, until the call that completes them. */
final class FirstFailure {
    private final AtomicReference<@Nullable RuntimeException> first = new AtomicReference<>();

    void note(RuntimeException failure) {
        first.compareAndSet(null, failure);
    }

    void throwIfAny() {
        RuntimeException failure = first.get() == null ? null : first.getAndSet(null);
        if (failure != null) {
            throw failure;
        }
    }
}
