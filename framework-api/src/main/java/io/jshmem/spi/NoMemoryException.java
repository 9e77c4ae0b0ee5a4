package io.jshmem.spi;

/** Memory could not be had, backed or registered. Users see a {@code HeapExhaustedException}. */
public final class NoMemoryException extends ComponentException {
    private static final long serialVersionUID = 1;

    /** The message gives the request and the limit that it met. */
    public NoMemoryException(String message) {
        super(message);
    }
}
