package io.jshmem.mtl.psm;

import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spml.common.Request;
import org.jspecify.annotations.Nullable;

/**
 * One access as a whole. Each of its messages repeats it, so that the target keeps nothing between them and refuses all
 * of them or none.
 *
 * @param code a {@link Request}'s, whose length does not count
 * @param signal what the end of a write sets off
 */
record Operation(
        long code,
        long key,
        long offset,
        long byteSize,
        @Nullable Signal signal) {
    /** A write's immediate data, and the word that it is added to or stored in. */
    record Signal(long key, long offset, long immediate, boolean adds) {
        long code() {
            return Request.atomic(adds ? AtomicOp.ADD : AtomicOp.SWAP, Long.BYTES, false);
        }
    }

    static Operation put(long key, long offset, long byteSize) {
        return new Operation(Request.put(0), key, offset, byteSize, null);
    }

    /** Whether the initiator gets data back, so that it counts as a read. */
    boolean fetches() {
        return Request.hasReply(code);
    }
}
