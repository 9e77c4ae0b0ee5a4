package io.jshmem.spi.sshmem;

import java.lang.foreign.MemorySegment;

/** A neighbour's segment, mapped into this process. */
public interface Attachment extends AutoCloseable {
    /** The memory. A thread that races with the unmapping gets an exception, never a fault. */
    MemorySegment memory();

    /** Detaches. Closing twice is harmless. */
    @Override
    void close();
}
