package io.jshmem;

import org.jspecify.annotations.Nullable;

/** A failure of jshmem's own. Plain, it reports a transport's error or wraps a program's checked exception. */
public sealed class ShmemException extends RuntimeException
        permits CollectiveMismatchException,
                ConfigurationException,
                HeapExhaustedException,
                JobExitException,
                PeerFailedException,
                ReadOnlyWindowException,
                WaitInterruptedException {
    private static final long serialVersionUID = 1;

    /** With no cause. */
    public ShmemException(String message) {
        super(message);
    }

    /** With a cause. */
    public ShmemException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
