package io.jshmem;

/** A team's members made different calls, or one passed a bad argument. Nothing has changed, and the team stays usable. */
public final class CollectiveMismatchException extends ShmemException {
    private static final long serialVersionUID = 1;

    /** With a message that names the PE and the call. */
    public CollectiveMismatchException(String message) {
        super(message);
    }
}
