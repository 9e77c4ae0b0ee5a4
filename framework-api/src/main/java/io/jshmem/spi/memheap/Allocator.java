package io.jshmem.spi.memheap;

import io.jshmem.spi.ComponentModule;

/** Hands out offsets within heap segments. It never sees the memory, so its books are safe from stray writes. */
public interface Allocator extends ComponentModule {
    /** Starts the books of a segment of {@code byteSize} bytes, a multiple of 4096, all free. */
    OffsetSpace manage(long byteSize);

    /** The size of a new segment in which this request is sure to fit. The heap rounds it up to whole pages. */
    default long segmentSizeFor(long byteSize, long alignment) {
        return byteSize;
    }
}
