package io.jshmem.spml.common;

import static io.jshmem.os.Unchecked.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.spi.AccessRefusedException;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Transfer} as a {@link Request}, for a driver that sends it as a message of its library. The header lies just
 * before the transfer's data.
 *
 * <pre>code (8) | region (8) | offset (8)</pre>
 */
public final class RequestMessage {
    public static final int HEADER_BYTES = 3 * Long.BYTES;

    private RequestMessage() {}

    /** Writes the header of a transfer that has {@link Staging#HEADROOM}, and returns its code. */
    public static long writeHeader(Transfer transfer) {
        int length = (int) transfer.length;
        long code = switch (transfer.kind) {
            case PUT -> Request.put(length);
            case GET -> Request.get(length);
            case POST -> Request.atomic(transfer.op, length, false);
            case FETCH -> Request.atomic(transfer.op, length, true);
            case FLUSH -> Request.FLUSH;
            case PARCEL -> throw new IllegalArgumentException("a parcel is no request");
        };
        long header = transfer.address - HEADER_BYTES;
        MEMORY.set(JAVA_LONG_UNALIGNED, header, code);
        MEMORY.set(JAVA_LONG_UNALIGNED, header + 8, transfer.region);
        MEMORY.set(JAVA_LONG_UNALIGNED, header + 16, transfer.regionOffset);
        return code;
    }

    /** Applies a request that has arrived, and returns its reply, if it has one. The caller holds the engine's lock. */
    static @Nullable Transfer serve(Engine engine, long header, long data, long dataBytes) {
        long code = MEMORY.get(JAVA_LONG_UNALIGNED, header);
        long region = MEMORY.get(JAVA_LONG_UNALIGNED, header + 8);
        long offset = MEMORY.get(JAVA_LONG_UNALIGNED, header + 16);
        if (!Request.isValid(code, Staging.MEDIUM_BYTES) || Request.dataBytes(code) != dataBytes) {
            throw new AccessRefusedException("a malformed request has arrived");
        }
        Transfer reply = Request.hasReply(code) ? engine.newMessage(Request.length(code)) : null;
        engine.server().serve(code, region, offset, MEMORY, data, MEMORY, reply == null ? 0 : reply.address);
        return reply;
    }
}
