package io.jshmem.spi.sshmem;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.ComponentModule;

/**
 * Creates segments, and maps those of neighbours. Any thread may call it. A provider below the first usable one is
 * built only when a PE needs it, by that PE alone, and its {@code connect} is not called.
 */
public interface MemoryProvider extends ComponentModule {
    /**
     * Creates a segment that reads as zero. {@code byteSize} is a multiple of 4096.
     *
     * @throws io.jshmem.spi.NoMemoryException if it cannot
     */
    SharedSegment create(long byteSize);

    /** Maps the segment of a neighbour, or our own, from its {@link SharedSegment#key()}. A bad key throws. */
    default Attachment attach(byte[] key) {
        throw new ComponentException("this provider's segments cannot be attached");
    }
}
