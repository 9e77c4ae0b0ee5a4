package io.jshmem;

/** A thread was interrupted in a {@code waitUntil} form. Its interrupt status is still set. */
public final class WaitInterruptedException extends ShmemException {
    private static final long serialVersionUID = 1;

    /** With a message that names the PE and the call. */
    public WaitInterruptedException(String message) {
        super(message);
    }
}
