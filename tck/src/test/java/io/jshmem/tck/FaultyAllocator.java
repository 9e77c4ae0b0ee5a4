package io.jshmem.tck;

import io.jshmem.spi.Job;
import io.jshmem.spi.Settings;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.OffsetSpace;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.TreeMap;

/** First fit. */
final class FaultyAllocator implements Allocator {
    private final String fault;
    private final long start;

    @Inject
    FaultyAllocator(Settings settings, Job job) {
        fault = settings.getString("memheap.faulty.fault");
        start = fault.equals("differs-by-pe") ? job.myPe() : 0;
    }

    @Override
    public OffsetSpace manage(long byteSize) {
        return new Space(byteSize);
    }

    private final class Space implements OffsetSpace {
        private final TreeMap<Long, Long> ends = new TreeMap<>();
        private final long size;
        private long rover;

        Space(long size) {
            this.size = size;
        }

        @Override
        public long allocate(long byteSize, long wanted) {
            long alignment = fault.equals("misaligns") ? Math.min(wanted, 64) : wanted;
            long offset = Math.ceilDiv(Math.max(start, rover), alignment) * alignment;
            for (Map.Entry<Long, Long> block : ends.entrySet()) {
                if (byteSize <= block.getKey() - offset) {
                    break;
                }
                offset = Math.max(offset, Math.ceilDiv(block.getValue(), alignment) * alignment);
            }
            if (byteSize > size - offset) {
                return NO_ROOM;
            }
            ends.put(offset, offset + (fault.equals("overlaps") ? Math.max(1, byteSize - 1) : byteSize));
            rover = fault.equals("never-reuses") ? offset + byteSize : 0;
            return offset;
        }

        @Override
        public void free(long offset) {
            if (ends.remove(offset) == null && !fault.equals("frees-anything")) {
                throw new IllegalArgumentException("no block at " + offset);
            }
        }
    }
}
