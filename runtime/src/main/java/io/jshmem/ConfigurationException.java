package io.jshmem;

import org.jspecify.annotations.Nullable;

/** A setting is bad, or no component is usable. The message gives the value's source, or each component's reason. */
public final class ConfigurationException extends ShmemException {
    private static final long serialVersionUID = 1;

    /** With the component's own exception, if there is one. */
    public ConfigurationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
