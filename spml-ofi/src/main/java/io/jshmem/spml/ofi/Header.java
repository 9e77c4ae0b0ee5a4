package io.jshmem.spml.ofi;

import static io.jshmem.os.Unchecked.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.spml.common.RequestMessage;
import io.jshmem.spml.common.Transfer;

/**
 * What stands before the data of every message. All PEs have one byte order.
 *
 * <pre>type (4) | sender (4) | sequence number (8) | the header of a RequestMessage, or else unused (24)</pre>
 */
@SuppressWarnings("EnumOrdinal") // The address's format says that both ends have the same enums.
final class Header {
    static final int REQUEST = 16;
    static final int BYTES = REQUEST + RequestMessage.HEADER_BYTES;

    private static final int SENDER = 4;
    private static final int SEQUENCE = 8;
    private static final Type[] TYPES = Type.values();

    /** All but the first two are numbered, and take effect in that order. */
    enum Type {
        PARCEL,
        /** Tells the target that reads and writes are coming, which it would not notice. */
        WAKE_UP,
        /** The first message. It holds the sender's name, so that a reply needs no look-up at the launcher. */
        HELLO,
        REQUEST,
        /** To the oldest request that awaits one. */
        REPLY;

        boolean isNumbered() {
            return this != PARCEL && this != WAKE_UP;
        }
    }

    private Header() {}

    /** Writes it into the headroom of the transfer's buffer. */
    static void write(Type type, Transfer transfer, int sender, long sequence) {
        long header = transfer.address - BYTES;
        MEMORY.set(JAVA_INT_UNALIGNED, header, type.ordinal());
        MEMORY.set(JAVA_INT_UNALIGNED, header + SENDER, sender);
        MEMORY.set(JAVA_LONG_UNALIGNED, header + SEQUENCE, sequence);
    }

    static Type type(long header) {
        return TYPES[MEMORY.get(JAVA_INT_UNALIGNED, header)];
    }

    static int sender(long header) {
        return MEMORY.get(JAVA_INT_UNALIGNED, header + SENDER);
    }

    static long sequence(long header) {
        return MEMORY.get(JAVA_LONG_UNALIGNED, header + SEQUENCE);
    }
}
