package io.jshmem.runtime.progress;

import io.jshmem.runtime.profile.WaitCause;

/** Work that every waiting thread does between its looks at what it waits for. */
@FunctionalInterface
public interface Poller {
    /**
     * Does what is due, and says whether there was anything.
     *
     * @param cause why the thread waits. In a wait for the {@code TRANSPORT} it may be in the middle of an operation, so
     *     the poller must not start another.
     */
    boolean poll(WaitCause cause);
}
