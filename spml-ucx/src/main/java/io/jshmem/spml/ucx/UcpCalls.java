package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.NativeFunction;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spml.common.NativeStruct;
import io.jshmem.spml.common.RequestMessage;
import io.jshmem.spml.common.Transfer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * UCX's non-blocking calls. Each returns 0 if it has completed, a status below 0, or a request. They share one block of
 * parameters, so callers hold the engine's lock.
 */
final class UcpCalls {
    private static final int SHORT_PARCEL_BYTES = 2 << 10;
    private static final long MASK = NativeStruct.offsetOf(UcpAbi.REQUEST_PARAM, "op_attr_mask");
    private static final long FLAGS = NativeStruct.offsetOf(UcpAbi.REQUEST_PARAM, "flags");
    private static final long DATATYPE = NativeStruct.offsetOf(UcpAbi.REQUEST_PARAM, "datatype");
    private static final long REPLY_BUFFER = NativeStruct.offsetOf(UcpAbi.REQUEST_PARAM, "reply_buffer");
    private static final long MEMORY_HANDLE = NativeStruct.offsetOf(UcpAbi.REQUEST_PARAM, "memh");

    private final Ucp ucp;
    private final MemorySegment params = Arena.ofAuto().allocate(NativeStruct.ROOM_BYTES, Long.BYTES);

    UcpCalls(Ucp ucp) {
        this.ucp = ucp;
    }

    long start(long endpoint, Transfer transfer) {
        return switch (transfer.kind) {
            case PUT -> copy(ucp.put, endpoint, transfer);
            case GET -> copy(ucp.get, endpoint, transfer);
            case POST, FETCH -> atomic(endpoint, transfer);
            case FLUSH -> ucp.epFlush.call(endpoint, with(0));
            case PARCEL -> sendParcel(endpoint, transfer);
        };
    }

    long sendRequest(long endpoint, Transfer transfer) {
        var _ = RequestMessage.writeHeader(transfer);
        params.set(JAVA_INT, FLAGS, UcpAbi.UCP_AM_SEND_FLAG_EAGER);
        long filled = with(UcpAbi.UCP_OP_ATTR_FIELD_FLAGS);
        return ucp.amSend.call(
                endpoint,
                UcxWorker.MESSAGE_ID,
                transfer.address - RequestMessage.HEADER_BYTES,
                RequestMessage.HEADER_BYTES,
                transfer.address,
                transfer.length,
                filled);
    }

    private long sendParcel(long endpoint, Transfer parcel) {
        params.set(JAVA_INT, FLAGS, UcpAbi.UCP_AM_SEND_FLAG_EAGER);
        params.set(JAVA_LONG, MEMORY_HANDLE, parcel.handle());
        // With a handle UCX would not try its quickest way for a short message.
        int handle = parcel.length > SHORT_PARCEL_BYTES ? UcpAbi.UCP_OP_ATTR_FIELD_MEMH : 0;
        long filled = with(UcpAbi.UCP_OP_ATTR_FIELD_FLAGS | handle);
        return ucp.amSend.call(endpoint, UcxWorker.MESSAGE_ID, 0, 0, parcel.address, parcel.length, filled);
    }

    /** Closes an endpoint without a word to the peer, which may be dead. */
    long abandon(long endpoint) {
        params.set(JAVA_INT, FLAGS, UcpAbi.UCP_EP_CLOSE_FLAG_FORCE);
        return ucp.epClose.call(endpoint, with(UcpAbi.UCP_OP_ATTR_FIELD_FLAGS));
    }

    private long copy(NativeFunction function, long endpoint, Transfer transfer) {
        params.set(JAVA_LONG, MEMORY_HANDLE, transfer.handle());
        long filled = with(UcpAbi.UCP_OP_ATTR_FIELD_MEMH);
        return function.call(
                endpoint, transfer.address, transfer.length, transfer.remoteAddress, transfer.remoteKey, filled, 0);
    }

    private long atomic(long endpoint, Transfer transfer) {
        // UCX has no swap without a reply.
        boolean replies = transfer.kind == Transfer.Kind.FETCH || transfer.op == AtomicOp.SWAP;
        params.set(JAVA_LONG, DATATYPE, transfer.length << UcpAbi.UCP_DATATYPE_SHIFT);
        params.set(JAVA_LONG, REPLY_BUFFER, transfer.address + transfer.replyOffset());
        long filled = with(UcpAbi.UCP_OP_ATTR_FIELD_DATATYPE | (replies ? UcpAbi.UCP_OP_ATTR_FIELD_REPLY_BUFFER : 0));
        // A compare-and-swap takes its comparand here, and its new value from the reply buffer.
        long input = transfer.address + (transfer.op == AtomicOp.COMPARE_SWAP ? transfer.length : 0);
        return ucp.atomic.call(
                endpoint, opcode(transfer.op), input, 1, transfer.remoteAddress, transfer.remoteKey, filled);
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
