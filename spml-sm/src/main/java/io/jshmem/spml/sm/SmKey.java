package io.jshmem.spml.sm;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spml.common.ServedRegion;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A region of a neighbour, with the channel's operations on it. Each checks its range and right first. */
abstract class SmKey implements RemoteKey {
    static final String REVOKED = "its region has been freed";

    private final int pe;
    private final long byteSize;
    private final boolean writable;
    private volatile boolean revoked;

    SmKey(int pe, long byteSize, boolean writable) {
        this.pe = pe;
        this.byteSize = byteSize;
        this.writable = writable;
    }

    abstract void put(long offset, MemorySegment source);

    abstract void get(long offset, MemorySegment destination);

    abstract long atomic(long offset, AtomicOp op, int width, long operand, long comparand);

    /** Updates elements as {@code code} says. {@code comparands} are read only by a compare-and-swap. */
    abstract void update(
            long code, long offset, MemorySegment operands, MemorySegment comparands, @Nullable MemorySegment old);

    /** Refuses all later operations. */
    final void revoke() {
        revoked = true;
    }

    final void check(long offset, long length, boolean writes) {
        if (revoked) {
            throw refused(REVOKED);
        }
        try {
            ServedRegion.check(byteSize, writable, offset, length, writes);
        } catch (AccessRefusedException e) {
            throw refused(e.getMessage());
        }
    }

    final AccessRefusedException refused(@Nullable String reason) {
        return refused(pe, reason);
    }

    static AccessRefusedException refused(int pe, @Nullable String reason) {
        return new AccessRefusedException("PE " + pe + " refuses the access: " + reason);
    }
}
