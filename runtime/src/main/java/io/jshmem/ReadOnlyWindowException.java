package io.jshmem;

/** A write to a window that was exposed {@link Access#READ_ONLY}, or to read-only memory. Nothing was written. */
public final class ReadOnlyWindowException extends ShmemException {
    private static final long serialVersionUID = 1;

    /** With a message that names the PE and the call. */
    public ReadOnlyWindowException(String message) {
        super(message);
    }
}
