package io.jshmem.mtl.psm;

import io.jshmem.spi.Region;
import io.jshmem.spml.common.Request;
import io.jshmem.spml.common.ServedRegion;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A served region that counts its accesses and, if it is the heap, can be lent to the library. */
final class OpenRegion extends ServedRegion {
    private final long id;

    /** Unlike a window's, the heap's memory stays mapped until its registration is closed. */
    private final @Nullable MemorySegment pinnable;

    private int pins;

    /** The peers' completed accesses. Only the holder of the shared endpoint's lock adds; anyone may read. */
    private final AtomicLong reads = new AtomicLong();

    private final AtomicLong writes = new AtomicLong();
    private final AtomicLong atomics = new AtomicLong();

    OpenRegion(long key, Region region, boolean heap) {
        super(key, region);
        id = region.id();
        pinnable = heap ? region.parts().getFirst() : null;
    }

    long id() {
        return id;
    }

    void count(Operation operation) {
        AtomicLong total = Request.isUpdate(operation.code()) ? atomics : operation.fetches() ? reads : writes;
        total.setOpaque(total.getPlain() + 1);
    }

    Map<String, Long> counters() {
        String prefix = "region." + id;
        return Map.of(
                prefix + ".reads", reads.get(), prefix + ".writes", writes.get(), prefix + ".atomics", atomics.get());
    }

    /** Lends a range to the library until {@link #unpin}, or returns null if its data must go through a buffer. */
    synchronized @Nullable MemorySegment pin(long offset, long length) {
        if (pinnable == null || isRevoked()) {
            return null;
        }
        pins++;
        return pinnable.asSlice(offset, length);
    }

    /** Pins a local buffer, if it lies in this region. */
    boolean pinAround(MemorySegment local) {
        if (pinnable == null || !local.isNative()) {
            return false;
        }
        long offset = local.address() - pinnable.address();
        return offset >= 0 && offset <= pinnable.byteSize() - local.byteSize() && pin(offset, local.byteSize()) != null;
    }

    synchronized void unpin() {
        pins--;
    }

    synchronized boolean isPinned() {
        return pins > 0;
    }
}
