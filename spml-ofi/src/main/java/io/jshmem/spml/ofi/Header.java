package io.jshmem.spml.ofi;

import static io.jshmem.os.Unchecked.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spml.common.Transfer;

/**
 * What stands before the data of every message. All PEs have one byte order.
 *
 * <pre>type (1) | AtomicOp (1) | length asked for (2) | sender (4) | sequence number (8) | target address (8)</pre>
 */
@SuppressWarnings("EnumOrdinal") // The address's format says that both ends have the same enums.
final class Header {
    static final int BYTES = 24;

    private static final int OP = 1;
    private static final int LENGTH = 2;
    private static final int SENDER = 4;
    private static final int SEQUENCE = 8;
    private static final int ADDRESS = 16;
    private static final Type[] TYPES = Type.values();
    private static final AtomicOp[] OPS = AtomicOp.values();

    /** All but the first two are numbered, and take effect in that order. */
    enum Type {
        PARCEL,
        /** Tells the target that reads and writes are coming, which it would not notice. */
        NUDGE,
        /** The first message. It holds the sender's name, so that a reply needs no look-up at the launcher. */
        HELLO,
        PUT,
        POST,
        GET,
        FETCH,
        /** Its reply vouches for all before it. */
        FLUSH,
        /** To the oldest GET, FETCH or FLUSH that has none. */
        REPLY;

        boolean isNumbered() {
            return this != PARCEL && this != NUDGE;
        }

        boolean getsReply() {
            return this == GET || this == FETCH || this == FLUSH;
        }
    }

    private Header() {}

    /** Writes it into the headroom of the transfer's buffer. */
    static void write(Type type, Transfer transfer, int sender, long sequence) {
        long header = transfer.address - BYTES;
        MEMORY.set(JAVA_BYTE, header, (byte) type.ordinal());
        MEMORY.set(JAVA_BYTE, header + OP, (byte) transfer.op.ordinal());
        MEMORY.set(JAVA_SHORT_UNALIGNED, header + LENGTH, (short) transfer.length);
        MEMORY.set(JAVA_INT_UNALIGNED, header + SENDER, sender);
        MEMORY.set(JAVA_LONG_UNALIGNED, header + SEQUENCE, sequence);
        MEMORY.set(JAVA_LONG_UNALIGNED, header + ADDRESS, transfer.remoteAddress);
    }

    static Type type(long header) {
        return TYPES[MEMORY.get(JAVA_BYTE, header)];
    }

    static AtomicOp op(long header) {
        return OPS[MEMORY.get(JAVA_BYTE, header + OP)];
    }

    static int length(long header) {
        return Short.toUnsignedInt(MEMORY.get(JAVA_SHORT_UNALIGNED, header + LENGTH));
    }

    static int sender(long header) {
        return MEMORY.get(JAVA_INT_UNALIGNED, header + SENDER);
    }

    static long sequence(long header) {
        return MEMORY.get(JAVA_LONG_UNALIGNED, header + SEQUENCE);
    }

    static long address(long header) {
        return MEMORY.get(JAVA_LONG_UNALIGNED, header + ADDRESS);
    }
}
