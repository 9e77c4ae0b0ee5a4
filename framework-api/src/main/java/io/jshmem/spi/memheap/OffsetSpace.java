package io.jshmem.spi.memheap;

/**
 * The books of one segment, used by one thread at a time. The same calls give the same offsets on every PE, and freeing
 * a block straight after allocating it leaves no trace, since a PE undoes an allocation that its peers did not make.
 */
public interface OffsetSpace {
    /** What {@link #allocate} returns when nothing fits. */
    long NO_ROOM = -1;

    /** The offset of a free block of {@code byteSize} (1 or more), a multiple of {@code alignment} (a power of two). */
    long allocate(long byteSize, long alignment);

    /**
     * Takes a block back.
     *
     * @throws IllegalArgumentException if no live block starts at {@code offset}
     */
    void free(long offset);
}
