package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.os.Unchecked;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spml.common.Staging;
import io.jshmem.spml.common.Transfer;
import java.lang.foreign.MemorySegment;

/**
 * A small put, or an atomic without a result, as one active message. Over TCP, UCX answers each of its own with an
 * acknowledgement, which costs as much again; on a single stream one flush vouches for all that went before.
 *
 * <pre>header: target address (8) | the AtomicOp's ordinal, or -1 for a put (8)     data: the bytes, or the operand</pre>
 */
final class ShortWrite {
    static final int MESSAGE_ID = 0;
    static final int HEADER_BYTES = 2 * Long.BYTES;

    private static final long PUT = -1;
    private static final AtomicOp[] OPS = AtomicOp.values();

    /** The initiator has checked the address, as it does for UCX's own operations. */
    private static final MemorySegment MEMORY = Unchecked.MEMORY;

    private ShortWrite() {}

    static boolean suits(Transfer transfer) {
        return transfer.kind.needsFlush() && transfer.length <= Staging.MEDIUM_BYTES;
    }

    /** Writes the header into the room before the transfer's buffer, and returns its address. */
    @SuppressWarnings("EnumOrdinal") // All PEs run one version.
    static long writeHeader(Transfer transfer) {
        long header = transfer.address - HEADER_BYTES;
        MEMORY.set(JAVA_LONG, header, transfer.remoteAddress);
        MEMORY.set(JAVA_LONG, header + Long.BYTES, transfer.kind == Transfer.Kind.PUT ? PUT : transfer.op.ordinal());
        return header;
    }

    /** At the target. */
    static void apply(long header, long data, long length) {
        long address = MEMORY.get(JAVA_LONG_UNALIGNED, header);
        long what = MEMORY.get(JAVA_LONG_UNALIGNED, header + Long.BYTES);
        if (what == PUT) {
            MemorySegment.copy(MEMORY, data, MEMORY, address, length);
        } else {
            long operand =
                    length == Long.BYTES ? MEMORY.get(JAVA_LONG_UNALIGNED, data) : MEMORY.get(JAVA_INT_UNALIGNED, data);
            CpuAtomics.apply(MEMORY, address, OPS[(int) what], (int) length, operand, 0);
        }
    }
}
