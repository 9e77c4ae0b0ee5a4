package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.spi.spml.AtomicOp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * UCX's non-blocking calls. Each returns 0 if it has completed, a status below 0, or a request. They share one block of
 * parameters, so callers hold the worker's lock.
 */
final class Requests {
    private static final long MASK = Struct.offsetOf(UcpAbi.REQUEST_PARAM, "op_attr_mask");
    private static final long FLAGS = Struct.offsetOf(UcpAbi.REQUEST_PARAM, "flags");
    private static final long DATATYPE = Struct.offsetOf(UcpAbi.REQUEST_PARAM, "datatype");
    private static final long REPLY_BUFFER = Struct.offsetOf(UcpAbi.REQUEST_PARAM, "reply_buffer");
    private static final long MEMORY_HANDLE = Struct.offsetOf(UcpAbi.REQUEST_PARAM, "memh");

    private final Ucp ucp;
    private final MemorySegment params = Arena.ofAuto().allocate(Struct.ROOM_BYTES, Long.BYTES);

    Requests(Ucp ucp) {
        this.ucp = ucp;
    }

    long start(long endpoint, Operation operation, long remoteAddress, long remoteKey) {
        return switch (operation.kind) {
            case PUT -> transfer(ucp.put, endpoint, operation, remoteAddress, remoteKey);
            case GET -> transfer(ucp.get, endpoint, operation, remoteAddress, remoteKey);
            case POST, FETCH -> atomic(endpoint, operation, remoteAddress, remoteKey);
            case FLUSH -> ucp.epFlush.call(endpoint, with(0));
        };
    }

    /** Sends the operation as a {@link ShortWrite}. */
    long send(long endpoint, Operation operation, long header) {
        params.set(JAVA_INT, FLAGS, UcpAbi.UCP_AM_SEND_FLAG_EAGER);
        long filled = with(UcpAbi.UCP_OP_ATTR_FIELD_FLAGS);
        return ucp.amSend.call(
                endpoint,
                ShortWrite.MESSAGE_ID,
                header,
                ShortWrite.HEADER_BYTES,
                operation.address,
                operation.length,
                filled);
    }

    long sendParcel(long endpoint, Staging.Buffer buffer, long length) {
        params.set(JAVA_INT, FLAGS, UcpAbi.UCP_AM_SEND_FLAG_EAGER);
        params.set(JAVA_LONG, MEMORY_HANDLE, buffer.handle());
        // With a handle UCX would not try its quickest way for a short message.
        int handle = length > Staging.SHORT_PARCEL_BYTES ? UcpAbi.UCP_OP_ATTR_FIELD_MEMH : 0;
        long filled = with(UcpAbi.UCP_OP_ATTR_FIELD_FLAGS | handle);
        return ucp.amSend.call(
                endpoint, UcxMessenger.MESSAGE_ID, 0, 0, buffer.memory().address(), length, filled);
    }

    /** Closes an endpoint without a word to the peer, which may be dead. */
    long abandon(long endpoint) {
        params.set(JAVA_INT, FLAGS, UcpAbi.UCP_EP_CLOSE_FLAG_FORCE);
        return ucp.epClose.call(endpoint, with(UcpAbi.UCP_OP_ATTR_FIELD_FLAGS));
    }

    private long transfer(
            UcpFunction function, long endpoint, Operation operation, long remoteAddress, long remoteKey) {
        params.set(JAVA_LONG, MEMORY_HANDLE, operation.memoryHandle());
        long filled = with(UcpAbi.UCP_OP_ATTR_FIELD_MEMH);
        return function.call(endpoint, operation.address, operation.length, remoteAddress, remoteKey, filled, 0);
    }

    private long atomic(long endpoint, Operation operation, long remoteAddress, long remoteKey) {
        // UCX has no swap without a reply.
        boolean replies = operation.kind == Operation.Kind.FETCH || operation.op == AtomicOp.SWAP;
        params.set(JAVA_LONG, DATATYPE, operation.length << UcpAbi.UCP_DATATYPE_SHIFT);
        params.set(JAVA_LONG, REPLY_BUFFER, operation.address + Operation.REPLY_OFFSET);
        long filled = with(UcpAbi.UCP_OP_ATTR_FIELD_DATATYPE | (replies ? UcpAbi.UCP_OP_ATTR_FIELD_REPLY_BUFFER : 0));
        return ucp.atomic.call(endpoint, opcode(operation.op), operation.address, 1, remoteAddress, remoteKey, filled);
    }

    private static int opcode(AtomicOp op) {
        return switch (op) {
            case READ, ADD -> UcpAbi.UCP_ATOMIC_OP_ADD;
            case SWAP -> UcpAbi.UCP_ATOMIC_OP_SWAP;
            case COMPARE_SWAP -> UcpAbi.UCP_ATOMIC_OP_CSWAP;
            case AND -> UcpAbi.UCP_ATOMIC_OP_AND;
            case OR -> UcpAbi.UCP_ATOMIC_OP_OR;
            case XOR -> UcpAbi.UCP_ATOMIC_OP_XOR;
        };
    }

    private long with(int fields) {
        params.set(JAVA_INT, MASK, fields);
        return params.address();
    }
}
