package org.example.buddy;

import io.jshmem.spi.Settings;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.OffsetSpace;
import jakarta.inject.Inject;

/** The running module, one a PE. */
final class BuddyAllocator implements Allocator {
    private final long minBlock;

    @Inject
    BuddyAllocator(Settings settings) {
        minBlock = settings.getBytes("memheap.buddy.min-block");
        if (Long.bitCount(minBlock) != 1 || minBlock > 4096) {
            throw settings.invalid("memheap.buddy.min-block", "use a power of two up to 4096");
        }
    }

    @Override
    public OffsetSpace manage(long byteSize) {
        return new BuddySpace(byteSize, minBlock);
    }

    @Override
    public long segmentSizeFor(long byteSize, long alignment) {
        return BuddySpace.roundUp(Math.max(byteSize, alignment));
    }
}
