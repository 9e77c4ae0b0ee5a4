package io.jshmem.spi;

/** An access with a wrong key, range or right was refused, and changed nothing. */
public final class AccessRefusedException extends ComponentException {
    private static final long serialVersionUID = 1;

    /** The message names the target PE and what was wrong. */
    public AccessRefusedException(String message) {
        super(message);
    }
}
