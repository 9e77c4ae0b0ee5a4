package io.jshmem.memheap;

import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.OffsetSpace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places arrays in segments. All PEs make the same calls, one thread at a time, and so get the same places. */
public final class SymmetricHeap {
    /** Pages are backed in steps, so that small arrays seldom cost a system call. */
    private static final long COMMIT_STEP = 256 << 10;

    private static final MemorySegment ZEROS = Arena.global().allocate(2 * Sizes.PAGE, Sizes.PAGE);

    /** Where an array lies. */
    public static final class Block {
        private final Extent extent;
        private final long offset;
        private final long byteSize;

        private Block(Extent extent, long offset, long byteSize) {
            this.extent = extent;
            this.offset = offset;
            this.byteSize = byteSize;
        }

        public Segment segment() {
            return extent.segment;
        }

        public long offset() {
            return offset;
        }
    }

    private static final class Extent {
        final Segment segment;
        final long byteSize;
        final OffsetSpace space;
        long backedUpTo;
        long usedUpTo;
        long liveBlocks;

        Extent(Segment segment, long byteSize, Allocator allocator) {
            this.segment = segment;
            this.byteSize = byteSize;
            this.space = allocator.manage(byteSize);
        }
    }

    private final SegmentTable table;
    private final Allocator allocator;
    private final Segment first;
    private final long maxBytes;
    private final List<Extent> extents = new ArrayList<>();
    private long liveBytes;

    /** The user's part of {@code first} is its first {@code firstBytes}. */
    public SymmetricHeap(SegmentTable table, Allocator allocator, Segment first, long firstBytes, long maxBytes) {
        this.table = table;
        this.allocator = allocator;
        this.first = first;
        this.maxBytes = maxBytes;
        if (firstBytes > 0) {
            extents.add(new Extent(first, firstBytes, allocator));
        }
    }

    public long liveBytes() {
        return liveBytes;
    }

    public long maxBytes() {
        return maxBytes;
    }

    /** Places a block in the segments that exist, without touching it or talking to anyone. */
    public @Nullable Block tryPlace(long byteSize, long alignment) {
        // An empty array takes a byte, so that it has a place of its own.
        long size = Math.max(byteSize, 1);
        for (Extent extent : extents) {
            long offset = size > extent.byteSize ? OffsetSpace.NO_ROOM : extent.space.allocate(size, alignment);
            if (offset != OffsetSpace.NO_ROOM) {
                extent.liveBlocks++;
                liveBytes += size;
                return new Block(extent, offset, size);
            }
        }
        return null;
    }

    /** Adds a segment on all PEs and places the block there, or throws {@link NoMemoryException} on all. */
    public Block growAndPlace(long byteSize, long alignment, Voting voting) {
        dropEmptySegments();
        long held = extents.stream().mapToLong(extent -> extent.byteSize).sum();
        long room = (maxBytes - held) & -Sizes.PAGE;
        long needed = byteSize > room
                ? byteSize
                : Sizes.roundUp(allocator.segmentSizeFor(Math.max(byteSize, 1), alignment), Sizes.PAGE);
        if (needed > room) {
            throw new NoMemoryException("no segment has room for it, and a new one can have " + Sizes.format(room));
        }
        // Doubling keeps the table short; pages that no array uses cost nothing.
        long size = Math.clamp(held, needed, room);
        extents.add(new Extent(table.addHeap(size, voting), size, allocator));
        Block block = tryPlace(byteSize, alignment);
        if (block == null) {
            throw new NoMemoryException(
                    "the allocator found no place for it in a new segment of " + Sizes.format(size));
        }
        return block;
    }

    /** Backs a block with pages and zeroes it. This may throw {@link NoMemoryException} on this PE alone. */
    public void prepare(Block block) {
        Extent extent = block.extent;
        long end = block.offset + block.byteSize;
        if (end > extent.backedUpTo) {
            long upTo = Math.min(Sizes.roundUp(end, COMMIT_STEP), extent.byteSize);
            extent.segment.commit(extent.backedUpTo, upTo - extent.backedUpTo);
            extent.backedUpTo = upTo;
        }
        long usedBefore = Math.min(end, extent.usedUpTo) - block.offset;
        if (usedBefore > 0) {
            zero(extent.segment.region().slice(block.offset, usedBefore));
        }
        extent.usedUpTo = Math.max(extent.usedUpTo, end);
    }

    public void free(Block block) {
        block.extent.space.free(block.offset);
        block.extent.liveBlocks--;
        liveBytes -= block.byteSize;
    }

    /** Copying zeros is three times as fast as {@code fill}. */
    private static void zero(MemorySegment memory) {
        for (long at = 0; at < memory.byteSize(); at += ZEROS.byteSize()) {
            MemorySegment.copy(ZEROS, 0, memory, at, Math.min(ZEROS.byteSize(), memory.byteSize() - at));
        }
    }

    /** They are too small for the request at hand, and count against the limit. */
    private void dropEmptySegments() {
        for (Extent extent : List.copyOf(extents)) {
            if (extent.liveBlocks == 0 && !extent.segment.equals(first)) {
                extents.remove(extent);
                table.remove(extent.segment);
            }
        }
    }
}
