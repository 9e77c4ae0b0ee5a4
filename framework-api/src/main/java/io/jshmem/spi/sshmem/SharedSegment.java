package io.jshmem.spi.sshmem;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** A segment that this PE created. */
public interface SharedSegment extends AutoCloseable {
    /** The alignment of every segment, and so the largest that an array can ask for. */
    long ALIGNMENT = 2L << 20;

    /** The memory, of the size asked for, in a shared arena that {@link #close()} closes before it unmaps. */
    MemorySegment memory();

    /** What a neighbour passes to {@link MemoryProvider#attach}; empty if the segment cannot be attached. */
    Optional<byte[]> key();

    /**
     * Backs a range with pages and keeps its contents, so that touching it cannot raise SIGBUS.
     *
     * @throws io.jshmem.spi.NoMemoryException if it cannot
     */
    default void commit(long offset, long length) {}

    /** Whether a name would outlive a crash. Neighbours then attach at once, and {@link #removeName()} follows. */
    default boolean hasName() {
        return false;
    }

    /** Every neighbour has attached. */
    default void removeName() {}

    /** Releases the segment. Neighbours' attachments stay valid until they close them. Closing twice is harmless. */
    @Override
    void close();
}
