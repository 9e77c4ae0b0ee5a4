package io.jshmem.memheap.bestfit;

import io.jshmem.spi.memheap.OffsetSpace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives each request the gap that has the least room to spare once aligned, and the lowest of equals. So an offset
 * depends on the live blocks alone, and a request fails only if no gap can hold it.
 *
 * <p>One tree by size would have to walk past every gap that is long enough but misaligned. So each alignment in use
 * has a tree of its own, built at its first request, and an operation costs O(log n) in each.
 */
public final class BestFitSpace implements OffsetSpace {
    private final Map<Long, Block> live = new HashMap<>();
    private final Block head = new Block(0);
    private final long spaceEnd;
    private GapIndex[] indexes = {};

    /** Starts with {@code byteSize} bytes, all free. */
    public BestFitSpace(long byteSize) {
        if (byteSize < 0) {
            throw new IllegalArgumentException("cannot manage " + byteSize + " bytes");
        }
        spaceEnd = byteSize;
        head.gapEnd = byteSize;
    }

    @Override
    public long allocate(long byteSize, long alignment) {
        if (byteSize < 1 || alignment < 1 || Long.bitCount(alignment) != 1) {
            throw new IllegalArgumentException("cannot allocate " + byteSize + " bytes aligned to " + alignment
                    + ": the size must be positive and the alignment a power of two");
        }
        Gap gap = indexFor(alignment).tightest(byteSize);
        if (gap == null) {
            return NO_ROOM;
        }
        Block before = gap.after();
        long offset = before.gapEnd - gap.room();
        Block block = new Block(offset + byteSize);
        setGapEnd(block, before.gapEnd);
        setGapEnd(before, offset);
        link(block, before.next);
        link(before, block);
        live.put(offset, block);
        return offset;
    }

    @Override
    public void free(long offset) {
        Block block = live.remove(offset);
        if (block == null) {
            throw new IllegalArgumentException("no live block starts at offset " + offset);
        }
        long gapEnd = block.gapEnd;
        setGapEnd(block, block.end);
        setGapEnd(block.previous, gapEnd);
        link(block.previous, block.next);
    }

    private static void link(Block block, @Nullable Block next) {
        block.next = next;
        if (next != null) {
            next.previous = block;
        }
    }

    private void setGapEnd(Block block, long gapEnd) {
        for (GapIndex index : indexes) {
            index.remove(block);
        }
        block.gapEnd = gapEnd;
        for (GapIndex index : indexes) {
            index.add(block);
        }
    }

    private GapIndex indexFor(long alignment) {
        for (GapIndex index : indexes) {
            if (index.alignment == alignment) {
                return index;
            }
        }
        GapIndex index = new GapIndex(alignment);
        for (Block block = head; block != null; block = block.next) {
            index.add(block);
        }
        indexes = Arrays.copyOf(indexes, indexes.length + 1);
        indexes[indexes.length - 1] = index;
        return index;
    }

    /** A live block and the gap behind it, in a list by offset. Freeing hands both to the block before. */
    private static final class Block {
        final long end;
        long gapEnd;
        Block previous = this;

        @Nullable
        Block next;

        Block(long end) {
            this.end = end;
            gapEnd = end;
        }
    }

    private record Gap(long room, Block after) implements Comparable<Gap> {
        @Override
        public int compareTo(Gap other) {
            return room != other.room ? Long.compare(room, other.room) : Long.compare(after.end, other.after.end);
        }
    }

    /** The gaps that have room at one alignment, by that room. */
    private final class GapIndex {
        final long alignment;
        final TreeSet<Gap> gaps = new TreeSet<>();

        /** The gap at the end stays out of the tree: most arrays come from it, and go back to it. */
        @Nullable
        Gap last;

        GapIndex(long alignment) {
            this.alignment = alignment;
        }

        @Nullable
        Gap tightest(long byteSize) {
            Gap inner = gaps.ceiling(new Gap(byteSize, head));
            return last == null || last.room() < byteSize || (inner != null && inner.room() <= last.room())
                    ? inner
                    : last;
        }

        void add(Block block) {
            long room = roomAfter(block);
            if (room > 0 && block.gapEnd == spaceEnd) {
                last = new Gap(room, block);
            } else if (room > 0) {
                gaps.add(new Gap(room, block));
            }
        }

        void remove(Block block) {
            long room = roomAfter(block);
            if (last != null && last.after().equals(block)) {
                last = null;
            } else if (room > 0) {
                gaps.remove(new Gap(room, block));
            }
        }

        private long roomAfter(Block block) {
            return block.gapEnd - block.end - (-block.end & (alignment - 1));
        }
    }
}
