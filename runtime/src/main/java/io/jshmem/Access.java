package io.jshmem;

/** What peers may do with a {@link Window}. */
public enum Access {
    /** Gets and atomic reads only. */
    READ_ONLY,
    /** Everything. */
    READ_WRITE
}
