package io.jshmem.memheap.bestfit;

import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.OffsetSpace;
import jakarta.inject.Inject;

/** Keeps a {@link BestFitSpace} for each segment. */
final class BestFitAllocator implements Allocator {
    @Inject
    BestFitAllocator() {}

    @Override
    public OffsetSpace manage(long byteSize) {
        return new BestFitSpace(byteSize);
    }
}
