package org.example.buddy;

import io.jshmem.spi.memheap.OffsetSpace;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The books of one segment. A block's size is a power of two, and its offset a multiple of that size. */
final class BuddySpace implements OffsetSpace {
    private static final long LARGEST_BLOCK = 1L << 62;

    private record Block(long offset, long size) {}

    private final long minBlock;
    private final Map<Long, Block> live = new HashMap<>();

    /** Sorted, so that every PE picks the same block whatever came and went before. */
    private final NavigableSet<Block> free =
            new TreeSet<>(Comparator.comparingLong(Block::size).thenComparingLong(Block::offset));

    BuddySpace(long byteSize, long minBlock) {
        this.minBlock = minBlock;
        for (long offset = 0; offset < byteSize; offset += Long.highestOneBit(byteSize - offset)) {
            free.add(new Block(offset, Long.highestOneBit(byteSize - offset)));
        }
    }

    /** The next power of two, or {@code size} itself where a long holds none. */
    static long roundUp(long size) {
        return size > LARGEST_BLOCK || Long.bitCount(size) == 1 ? size : Long.highestOneBit(size) << 1;
    }

    @Override
    public long allocate(long byteSize, long alignment) {
        long size = roundUp(Math.max(byteSize, Math.max(alignment, minBlock)));
        Block found = free.ceiling(new Block(0, size));
        if (found == null) {
            return NO_ROOM;
        }
        free.remove(found);
        for (long half = found.size() / 2; half >= size; half /= 2) {
            free.add(new Block(found.offset() + half, half));
        }
        live.put(found.offset(), new Block(found.offset(), size));
        return found.offset();
    }

    @Override
    public void free(long offset) {
        Block block = live.remove(offset);
        if (block == null) {
            throw new IllegalArgumentException("no live block starts at offset " + offset);
        }
        while (free.remove(new Block(block.offset() ^ block.size(), block.size()))) {
            block = new Block(block.offset() & ~block.size(), 2 * block.size());
        }
        free.add(block);
    }
}
