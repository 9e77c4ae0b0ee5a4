package io.jshmem.spml.ofi;

import static io.jshmem.os.Unchecked.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.NativeFunction;
import io.jshmem.spml.common.NativeStruct;
import io.jshmem.spml.common.Staging;
import io.jshmem.spml.common.Transfer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The endpoint's sends, reads and writes, its receives, and the completions of all. Each operation lends libfabric a
 * context, whose place in one block says which operation has completed. Callers hold the engine's lock.
 */
final class Queues {
    private static final int RECEIVES = 32;
    private static final int TRANSMITS = 1024;
    private static final int BATCH = 32;
    private static final long RECEIVE_BYTES = Staging.HEADROOM + Staging.PARCEL_BYTES;

    private static final long ENTRY_BYTES = FiAbi.CQ_ENTRY.byteSize();
    private static final long ENTRY_LENGTH = NativeStruct.offsetOf(FiAbi.CQ_ENTRY, "len");
    private static final long IOV_LENGTH = NativeStruct.offsetOf(FiAbi.IOVEC, "iov_len");
    private static final long RMA_LENGTH = NativeStruct.offsetOf(FiAbi.RMA_IOV, "len");
    private static final long RMA_KEY = NativeStruct.offsetOf(FiAbi.RMA_IOV, "key");
    private static final long WRITE_PEER = NativeStruct.offsetOf(FiAbi.MSG_RMA, "addr");
    private static final long WRITE_CONTEXT = NativeStruct.offsetOf(FiAbi.MSG_RMA, "context");

    private final Libfabric library;
    private final Resequencer.Sink arrivals;
    private final long endpoint;
    private final long queue;
    private final long injectBytes;
    private final boolean virtualAddresses;
    private final NativeFunction receive;
    private final NativeFunction send;
    private final NativeFunction inject;
    private final NativeFunction read;
    private final NativeFunction write;
    private final NativeFunction readQueue;
    private final NativeFunction readError;

    private final Arena arena = Arena.ofAuto();
    private final long contexts = block((long) (RECEIVES + TRANSMITS) * FiAbi.CONTEXT_BYTES);
    private final long entries = block(BATCH * ENTRY_BYTES);
    private final long localRange = block(FiAbi.IOVEC.byteSize());
    private final long remoteRange = block(FiAbi.RMA_IOV.byteSize());
    private final long localHandle = block(Long.BYTES);
    private final long writeMessage;
    private final long receiveBuffers;
    private final long receiveHandle;

    private final @Nullable WorkRequest[] posted = new WorkRequest[RECEIVES + TRANSMITS];
    private final int[] freeSlots =
            IntStream.range(RECEIVES, RECEIVES + TRANSMITS).toArray();
    private int freeCount = TRANSMITS;

    /** A bit for each receive buffer that libfabric does not hold. */
    private long unposted = (1L << RECEIVES) - 1;

    Queues(Libfabric library, ProviderInfo info, Fabric fabric, Resequencer.Sink arrivals) {
        this.library = library;
        this.arrivals = arrivals;
        Fid ep = fabric.endpoint();
        endpoint = ep.address();
        queue = fabric.queue().address();
        injectBytes = info.transmitAttributes().get("inject_size");
        virtualAddresses = info.hasMemoryMode(FiAbi.FI_MR_VIRT_ADDR);
        receive = ep.function("msg", FiAbi.OPS_MSG, "recv");
        send = ep.function("msg", FiAbi.OPS_MSG, "send");
        inject = ep.function("msg", FiAbi.OPS_MSG, "inject");
        read = ep.function("rma", FiAbi.OPS_RMA, "read");
        write = ep.function("rma", FiAbi.OPS_RMA, "writemsg");
        readQueue = fabric.queue().function("ops", FiAbi.OPS_CQ, "read");
        readError = fabric.queue().function("ops", FiAbi.OPS_CQ, "readerr");
        writeMessage = new NativeStruct(FiAbi.MSG_RMA, arena)
                .set("msg_iov", localRange)
                .set("desc", localHandle)
                .set("iov_count", 1)
                .set("rma_iov", remoteRange)
                .set("rma_iov_count", 1)
                .address();
        MemorySegment buffers = arena.allocate(RECEIVES * RECEIVE_BYTES, Staging.HEADROOM);
        receiveBuffers = buffers.address();
        receiveHandle = fabric.register(buffers, true).get("mem_desc");
        postReceives();
    }

    private long block(long bytes) {
        return arena.allocate(bytes, FiAbi.CONTEXT_BYTES).address();
    }

    boolean canInject(long messageBytes) {
        return messageBytes <= injectBytes;
    }

    /** Sends a message that needs no completion. Returns 0 or minus an error. */
    long inject(long peer, Transfer transfer, long messageBytes) {
        return inject.call(endpoint, transfer.address - Header.BYTES, messageBytes, peer);
    }

    /** Returns 0 or minus an error. */
    long post(long peer, WorkRequest request) {
        Transfer transfer = request.transfer();
        if (request.messageBytes() > 0 && canInject(request.messageBytes())) {
            long result = inject(peer, transfer, request.messageBytes());
            if (result == 0) {
                request.completed();
            }
            return result;
        }
        if (freeCount == 0) {
            return -FiAbi.FI_EAGAIN;
        }
        int slot = freeSlots[freeCount - 1];
        long context = contexts + (long) slot * FiAbi.CONTEXT_BYTES;
        long result = request.messageBytes() > 0
                ? send.call(
                        endpoint,
                        transfer.address - Header.BYTES,
                        request.messageBytes(),
                        transfer.handle(),
                        peer,
                        context,
                        0)
                : access(peer, transfer, context);
        if (result == 0) {
            posted[slot] = request;
            freeCount--;
        }
        return result;
    }

    private long access(long peer, Transfer transfer, long context) {
        long remote = virtualAddresses ? transfer.remoteAddress : transfer.remoteOffset;
        if (transfer.kind == Transfer.Kind.GET) {
            return read.call(
                    endpoint,
                    transfer.address,
                    transfer.length,
                    transfer.handle(),
                    peer,
                    remote,
                    transfer.remoteKey,
                    context,
                    0);
        }
        MEMORY.set(JAVA_LONG, localRange, transfer.address);
        MEMORY.set(JAVA_LONG, localRange + IOV_LENGTH, transfer.length);
        MEMORY.set(JAVA_LONG, localHandle, transfer.handle());
        MEMORY.set(JAVA_LONG, remoteRange, remote);
        MEMORY.set(JAVA_LONG, remoteRange + RMA_LENGTH, transfer.length);
        MEMORY.set(JAVA_LONG, remoteRange + RMA_KEY, transfer.remoteKey);
        MEMORY.set(JAVA_LONG, writeMessage + WRITE_PEER, peer);
        MEMORY.set(JAVA_LONG, writeMessage + WRITE_CONTEXT, context);
        return write.call(endpoint, writeMessage, FiAbi.FI_COMPLETION | FiAbi.FI_DELIVERY_COMPLETE);
    }

    /** Drives the provider, and says whether anything had completed. */
    boolean poll() {
        long count = readQueue.call(queue, entries, BATCH);
        if (count == -FiAbi.FI_EAVAIL) {
            takeError();
        } else if (count != -FiAbi.FI_EAGAIN) {
            library.check(count, "read its completion queue");
        }
        for (int i = 0; i < count; i++) {
            long entry = entries + i * ENTRY_BYTES;
            int slot = slotOf(MEMORY.get(JAVA_LONG, entry));
            if (slot < RECEIVES) {
                arrivals.accept(receiveBuffer(slot), MEMORY.get(JAVA_LONG, entry + ENTRY_LENGTH));
                unposted |= 1L << slot;
            } else {
                vacate(slot).completed();
            }
        }
        postReceives();
        return count > 0 || count == -FiAbi.FI_EAVAIL;
    }

    /** A receive fails when its sender dies halfway, and an injected message has no context: the launcher reports those. */
    private void takeError() {
        try (Arena call = Arena.ofConfined()) {
            NativeStruct error = new NativeStruct(FiAbi.CQ_ERROR, call);
            if (readError.call(queue, error.address(), 0) != 1) {
                return;
            }
            long offset = error.get("op_context") - contexts;
            if (offset < 0 || offset >= (long) posted.length * FiAbi.CONTEXT_BYTES) {
                return;
            }
            int slot = slotOf(error.get("op_context"));
            if (slot < RECEIVES) {
                unposted |= 1L << slot;
            } else if (posted[slot] != null) {
                WorkRequest failed = vacate(slot);
                failed.wire().fail(library.describe(error.get("err")));
                failed.completed();
            }
        }
    }

    private int slotOf(long context) {
        return (int) ((context - contexts) / FiAbi.CONTEXT_BYTES);
    }

    private WorkRequest vacate(int slot) {
        WorkRequest request = Objects.requireNonNull(posted[slot]);
        posted[slot] = null;
        freeSlots[freeCount++] = slot;
        return request;
    }

    /** A message's data starts on a cache line. */
    private long receiveBuffer(int slot) {
        return receiveBuffers + slot * RECEIVE_BYTES + Staging.HEADROOM - Header.BYTES;
    }

    private void postReceives() {
        while (unposted != 0) {
            int slot = Long.numberOfTrailingZeros(unposted);
            long context = contexts + (long) slot * FiAbi.CONTEXT_BYTES;
            long room = Header.BYTES + Staging.PARCEL_BYTES;
            long result =
                    receive.call(endpoint, receiveBuffer(slot), room, receiveHandle, FiAbi.FI_ADDR_UNSPEC, context, 0);
            if (result == -FiAbi.FI_EAGAIN) {
                return;
            }
            library.check(result, "post a receive");
            unposted &= unposted - 1;
        }
    }
}
