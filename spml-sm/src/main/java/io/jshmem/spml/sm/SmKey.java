package io.jshmem.spml.sm;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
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

    abstract void accumulate(
            long offset, NumberType type, AccumulateOp op, MemorySegment values, @Nullable MemorySegment old);

    abstract void compareSwap(
            long offset, NumberType type, MemorySegment expected, MemorySegment values, MemorySegment old);

    /** Refuses all later operations. The slot server answers a request under this key's monitor, so this waits for it. */
    final synchronized void revoke() {
        revoked = true;
    }

    final void check(long offset, long length, boolean writes) {
        if (revoked) {
            throw refused(REVOKED);
        }
        if (offset < 0 || length < 0 || length > byteSize - offset) {
            throw refused(length + " bytes at offset " + offset + " lie outside its region of " + byteSize + " bytes");
        }
        if (writes && !writable) {
            throw refused("its region is read-only");
        }
    }

    final AccessRefusedException refused(String reason) {
        return refused(pe, reason);
    }

    static AccessRefusedException refused(int pe, String reason) {
        return new AccessRefusedException("PE " + pe + " refuses the access: " + reason);
    }
}
