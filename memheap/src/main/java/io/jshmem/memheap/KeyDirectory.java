package io.jshmem.memheap;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.jshmem.memheap.bestfit.BestFitSpace;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.memheap.OffsetSpace;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * The keys of every segment but the first, in the first segment's private area, where peers read them unaided.
 *
 * <pre>
 * | SLOTS entries of { offset in pool:4  length:4 } | pool of packed keys |
 * </pre>
 */
final class KeyDirectory implements KeyStore {
    static final int SLOTS = 8192;

    private static final long ENTRY_BYTES = 2L * Integer.BYTES;
    private static final long POOL_START = SLOTS * ENTRY_BYTES;
    private static final long POOL_BYTES = 4L << 20;

    static final long BYTES = POOL_START + POOL_BYTES;

    private final Segment first;
    private final long start;
    private final SegmentTable.PeerReader reader;
    private final OffsetSpace pool = new BestFitSpace(POOL_BYTES);

    KeyDirectory(Segment first, long start, SegmentTable.PeerReader reader) {
        this.first = first;
        this.start = start;
        this.reader = reader;
        first.commit(start, POOL_START);
    }

    @Override
    public void publish(int slot, byte[] packed) {
        long at = pool.allocate(packed.length, Long.BYTES);
        if (at == OffsetSpace.NO_ROOM) {
            throw new NoMemoryException("a key of " + Sizes.format(packed.length) + " does not fit the "
                    + Sizes.format(POOL_BYTES) + " kept for keys; free a window, or expose fewer parts");
        }
        MemorySegment.copy(new int[] {(int) at, packed.length}, 0, entry(slot), ValueLayout.JAVA_INT, 0, 2);
        first.commit(start + POOL_START + at, packed.length);
        first.region().write(start + POOL_START + at, MemorySegment.ofArray(packed));
    }

    @Override
    public byte[] read(int pe, int slot) {
        int[] entry = new int[2];
        reader.get(first.peer(pe), start + slot * ENTRY_BYTES, MemorySegment.ofArray(entry));
        if (entry[0] < 0 || entry[1] <= 0 || (long) entry[0] + entry[1] > POOL_BYTES) {
            throw new ComponentException("its directory holds no such key");
        }
        byte[] packed = new byte[entry[1]];
        reader.get(first.peer(pe), start + POOL_START + entry[0], MemorySegment.ofArray(packed));
        return packed;
    }

    @Override
    public void withdraw(int slot) {
        MemorySegment entry = entry(slot);
        if (entry.getAtIndex(JAVA_INT, 1) > 0) {
            pool.free(entry.getAtIndex(JAVA_INT, 0));
            entry.fill((byte) 0);
        }
    }

    private MemorySegment entry(int slot) {
        return first.region().slice(start + slot * ENTRY_BYTES, ENTRY_BYTES);
    }
}
