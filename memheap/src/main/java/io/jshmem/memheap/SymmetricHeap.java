package io.jshmem.memheap;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.OffsetSpace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Places arrays in segments. All PEs make the same calls, one thread at a time, and so get the same places.
 *
 * <p>Small arrays share segments that double in size. A large one gets a segment of its own, which goes back to the
 * system with it. Punching a hole in a shared segment would not do, since a network card may have pinned those pages.
 */
public final class SymmetricHeap {
    /** Pages are backed in steps, so that small arrays seldom cost a system call. */
    private static final long COMMIT_STEP = 256 << 10;

    private static final long LARGE_BYTES = 64 << 20;
    private static final long LARGEST_BLOCK = 1L << 60;

    /** Each segment takes a descriptor, and a mapping in every neighbour. Past this many, large arrays share too. */
    private static final int MOST_SEGMENTS_FOR_ONE = 128;

    /** A nearly full heap still grows by this part of its cap, which keeps the table short. */
    private static final int LEAST_GROWTH_DIVISOR = 16;

    private static final MemorySegment ZEROS = Arena.global().allocate(2 * Sizes.PAGE, Sizes.PAGE);

    /** Where an array lies. */
    public static final class Block {
        private final Extent extent;
        private final long offset;
        private final long byteSize;
        private boolean counted = true;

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

        public long byteSize() {
            return byteSize;
        }
    }

    private static final class Extent {
        final Segment segment;
        final long byteSize;
        final OffsetSpace space;
        final boolean shared;
        long backedUpTo;
        long usedUpTo;
        long liveBlocks;

        Extent(Segment segment, long byteSize, Allocator allocator, boolean shared) {
            this.shared = shared;
            this.segment = segment;
            this.byteSize = byteSize;
            this.space = allocator.manage(byteSize);
        }
    }

    private final SegmentTable table;
    private final Allocator allocator;
    private final Segment first;
    private final long maxBytes;
    private final long peakBytes;
    private final List<Extent> extents = new ArrayList<>();
    private long liveBytes;

    /** The user's part of {@code first} is its first {@code firstBytes}. Arrays may hold {@code maxBytes}, and {@code peakBytes} while a resize keeps both the old and the new. */
    public SymmetricHeap(
            SegmentTable table, Allocator allocator, Segment first, long firstBytes, long maxBytes, long peakBytes) {
        this.peakBytes = Math.max(peakBytes, maxBytes);
        this.table = table;
        this.allocator = allocator;
        this.first = first;
        this.maxBytes = maxBytes;
        if (firstBytes > 0) {
            extents.add(new Extent(first, firstBytes, allocator, true));
        }
    }

    public long liveBytes() {
        return liveBytes;
    }

    public long maxBytes() {
        return maxBytes;
    }

    /** Whether the cap allows one more block, which takes the place of {@code replaced} if there is one. */
    public boolean admits(long byteSize, @Nullable Block replaced) {
        long leaving = replaced == null ? 0 : replaced.byteSize;
        long size = sizeOf(byteSize);
        return size <= maxBytes - liveBytes + leaving && size <= peakBytes - liveBytes;
    }

    /** Places a block in the segments that exist, without touching it or talking to anyone. */
    public @Nullable Block tryPlace(long byteSize, long alignment) {
        boolean alone = getsOwnSegment(byteSize);
        for (Extent extent : extents) {
            // The first segment has the size that the user asked for, and stays in any case.
            if (alone ? extent.segment.equals(first) : extent.shared) {
                Block block = placeIn(extent, sizeOf(byteSize), alignment);
                if (block != null) {
                    return block;
                }
            }
        }
        return null;
    }

    /** Adds a segment on all PEs and places the block there, or throws {@link NoMemoryException} on all. */
    public Block growAndPlace(long byteSize, long alignment, Voting voting) {
        if (byteSize > LARGEST_BLOCK) {
            throw new NoMemoryException("it is larger than the address space");
        }
        boolean shared = !getsOwnSegment(byteSize);
        // They are too small for the request at hand.
        List.copyOf(extents).forEach(this::dropIfEmpty);
        long needed = allocator.segmentSizeFor(sizeOf(byteSize), alignment);
        long size = Sizes.roundUp(shared ? Math.max(needed, nextSharedSize()) : needed, Sizes.PAGE);
        Extent extent = new Extent(table.addHeap(size, voting), size, allocator, shared);
        extents.add(extent);
        Block block = placeIn(extent, sizeOf(byteSize), alignment);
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

    /** Stops counting a block against the cap. Its place stays taken until {@link #free}. */
    public void retire(Block block) {
        if (block.counted) {
            block.counted = false;
            liveBytes -= block.byteSize;
        }
    }

    /** Makes a block's place free. This alone leaves no trace, so one PE can undo a {@link #tryPlace} with it. */
    public void free(Block block) {
        retire(block);
        block.extent.space.free(block.offset);
        block.extent.liveBlocks--;
    }

    /** Ends a block that the program can still reach. Its place is never given out again, and goes with its segment. */
    public void abandon(Block block) {
        retire(block);
        block.extent.liveBlocks--;
    }

    /** Gives the segment of a large block back to the system, if nothing else lies in it. All PEs have freed the block. */
    public void trimAfter(Block block) {
        if (block.byteSize >= LARGE_BYTES) {
            dropIfEmpty(block.extent);
        }
    }

    /** An empty array takes a byte, so that it has a place of its own. */
    private static long sizeOf(long byteSize) {
        return Math.max(byteSize, 1);
    }

    private boolean getsOwnSegment(long byteSize) {
        return byteSize >= LARGE_BYTES
                && extents.stream().filter(extent -> !extent.shared).count() < MOST_SEGMENTS_FOR_ONE;
    }

    /** Doubling keeps the table short; pages that no array uses cost nothing. */
    private long nextSharedSize() {
        long held = extents.stream()
                .filter(extent -> extent.shared)
                .mapToLong(extent -> extent.byteSize)
                .sum();
        return Math.min(held, Math.max(maxBytes - liveBytes, maxBytes / LEAST_GROWTH_DIVISOR));
    }

    private @Nullable Block placeIn(Extent extent, long size, long alignment) {
        long offset = size > extent.byteSize ? OffsetSpace.NO_ROOM : extent.space.allocate(size, alignment);
        if (offset == OffsetSpace.NO_ROOM) {
            return null;
        }
        extent.liveBlocks++;
        liveBytes += size;
        return new Block(extent, offset, size);
    }

    /** Copying zeros is three times as fast as {@code fill}. */
    private static void zero(MemorySegment memory) {
        for (long at = 0; at < memory.byteSize(); at += ZEROS.byteSize()) {
            MemorySegment.copy(
                    ZEROS, JAVA_BYTE, 0, memory, JAVA_BYTE, at, Math.min(ZEROS.byteSize(), memory.byteSize() - at));
        }
    }

    private void dropIfEmpty(Extent extent) {
        if (extent.liveBlocks == 0 && !extent.segment.equals(first) && extents.remove(extent)) {
            table.remove(extent.segment);
        }
    }
}
