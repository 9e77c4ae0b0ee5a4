package io.jshmem.spi;

import org.jspecify.annotations.Nullable;

/** A component's failure. The runtime translates it, and its subclasses, into the exceptions that users know. */
public class ComponentException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The message gives the operation, the cause and the remedy. */
    public ComponentException(String message) {
        super(message);
    }

    /** The message gives the operation, the cause and the remedy. */
    public ComponentException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
