package io.jshmem;

/** There is no room for a request. All PEs get this, and the heap stays usable. */
public final class HeapExhaustedException extends ShmemException {
    private static final long serialVersionUID = 1;

    /** With a message that names the PE and the call. */
    public HeapExhaustedException(String message) {
        super(message);
    }
}
