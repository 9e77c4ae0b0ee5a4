package io.jshmem.spi;

import org.jspecify.annotations.Nullable;

/** A bad setting, or no usable component. Users see a {@code ConfigurationException}. */
public final class SetupException extends ComponentException {
    private static final long serialVersionUID = 1;

    /** The message says what to set or install. */
    public SetupException(String message) {
        super(message);
    }

    /** The message says what to set or install. */
    public SetupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
