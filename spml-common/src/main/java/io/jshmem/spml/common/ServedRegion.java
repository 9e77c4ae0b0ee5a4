package io.jshmem.spml.common;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.os.MemoryFaults;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.Region;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.NumberType;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** An entry in a {@link RequestServer}'s table. A peer's requests touch its memory only under its monitor. */
public class ServedRegion {
    private final long key;
    private final Region region;

    /** The only part, if there is just one. */
    private final @Nullable MemorySegment whole;

    private boolean revoked;

    /** Peers name it by {@code key}. */
    public ServedRegion(long key, Region region) {
        this.key = key;
        this.region = region;
        whole = region.parts().size() == 1 ? region.parts().getFirst() : null;
    }

    /** What peers name it by. */
    public final long key() {
        return key;
    }

    /** Refuses an access that leaves a region of {@code byteSize}, or writes to one that is not writable. */
    public static void check(long byteSize, boolean writable, long offset, long length, boolean write) {
        if (offset < 0 || length < 0 || length > byteSize - offset) {
            throw new AccessRefusedException(
                    length + " bytes at offset " + offset + " lie outside its region of " + byteSize + " bytes");
        }
        if (write && !writable) {
            throw new AccessRefusedException("its region is read-only");
        }
    }

    /** Refuses a request, or several that make up {@code length} bytes, for its range, its right or its alignment. */
    public final void check(long code, long offset, long length) {
        check(region.byteSize(), region.writable(), offset, length, Request.writes(code));
        if (Request.isUpdate(code) && whole != null) {
            requireAligned(code, whole.address() + offset, length, offset);
        } else if (Request.isUpdate(code)) {
            region.forEachPiece(
                    offset, length, (piece, _) -> requireAligned(code, piece.address(), piece.byteSize(), offset));
        }
    }

    /** As {@link RequestServer#serve}. */
    public final synchronized void serve(
            long code, long offset, MemorySegment data, long dataAt, MemorySegment reply, long replyAt) {
        if (revoked) {
            throw new AccessRefusedException("its region " + key + " has been freed");
        }
        int length = Request.length(code);
        check(code, offset, length);
        try {
            switch (Request.kind(code)) {
                case PUT -> write(offset, data, dataAt, length);
                case GET -> read(offset, reply, replyAt, length);
                case POST -> update(code, offset, length, data, dataAt, data, dataAt + length, null, 0);
                case FETCH -> update(code, offset, length, data, dataAt, data, dataAt + length, reply, replyAt);
                case FLUSH -> {}
            }
            MemoryFaults.raisePending();
        } catch (IllegalStateException | InternalError e) {
            // The program has closed a window's arena, or cut its mapped file short.
            throw new AccessRefusedException("the memory of its region is gone (" + e.getMessage() + ")");
        }
    }

    private void write(long offset, MemorySegment data, long dataAt, int length) {
        // This put may be the flag for the one before, and a weakly ordered CPU could show it first.
        VarHandle.releaseFence();
        if (whole != null) {
            MemorySegment.copy(data, JAVA_BYTE, dataAt, whole, JAVA_BYTE, offset, length);
        } else {
            region.write(offset, data.asSlice(dataAt, length));
        }
    }

    private void read(long offset, MemorySegment reply, long replyAt, int length) {
        if (whole != null) {
            MemorySegment.copy(whole, JAVA_BYTE, offset, reply, JAVA_BYTE, replyAt, length);
        } else {
            region.read(offset, reply.asSlice(replyAt, length));
        }
        // Likewise, this get may have read the flag for the next.
        VarHandle.acquireFence();
    }

    /** Applies an update that has passed {@link #check}. {@code old} may be the very bytes of the operands. */
    public final void update(
            long code,
            long offset,
            long length,
            MemorySegment operands,
            long operandsAt,
            MemorySegment comparands,
            long comparandsAt,
            @Nullable MemorySegment old,
            long oldAt) {
        if (whole != null) {
            updatePart(code, whole, offset, length, operands, operandsAt, comparands, comparandsAt, old, oldAt);
        } else {
            region.forEachPiece(
                    offset,
                    length,
                    (piece, done) -> updatePart(
                            code,
                            piece,
                            0,
                            piece.byteSize(),
                            operands,
                            operandsAt + done,
                            comparands,
                            comparandsAt + done,
                            old,
                            oldAt + done));
        }
    }

    private static void updatePart(
            long code,
            MemorySegment memory,
            long offset,
            long length,
            MemorySegment operands,
            long operandsAt,
            MemorySegment comparands,
            long comparandsAt,
            @Nullable MemorySegment old,
            long oldAt) {
        NumberType type = Request.type(code);
        boolean compares = Request.is(code, AtomicOp.COMPARE_SWAP);
        for (long i = 0; i < length; i += type.width()) {
            long at = offset + i;
            long operand = type.load(operands, operandsAt + i);
            long comparand = compares ? type.load(comparands, comparandsAt + i) : 0;
            long before = Request.isAccumulate(code)
                    ? CpuAtomics.accumulate(memory, at, type, Request.accumulateOp(code), operand)
                    : CpuAtomics.apply(memory, at, Request.atomicOp(code), type.width(), operand, comparand);
            if (old != null) {
                type.store(old, oldAt + i, before);
            }
        }
    }

    private static void requireAligned(long code, long address, long length, long offset) {
        int width = Request.type(code).width();
        if (((address | length) & (width - 1)) != 0) {
            throw new AccessRefusedException("the word of " + width + " bytes at offset " + offset + " is not aligned");
        }
    }

    /** Whether it has been removed from its table. The caller holds the monitor. */
    protected final boolean isRevoked() {
        return revoked;
    }

    final synchronized void revoke() {
        revoked = true;
    }
}
