package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.PrintedText;
import io.jshmem.spi.ComponentException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The connection to one PE. Its operations get rising tickets and retire in that order, so two numbers say how far all
 * of them are. Callers hold the worker's lock, but for the methods that wait and {@link #destroyKeys}.
 */
final class Endpoint {
    private static final int DESCRIPTION_BYTES = 4096;
    private static final int MOST_PARCELS_UNDER_WAY = 16;

    private record Leaving(long request, Staging.Buffer buffer) {}

    private final Worker worker;
    private final Ucp ucp;
    private final int pe;
    private final String awaited;
    private final ArrayDeque<Operation> underWay = new ArrayDeque<>();
    private final ArrayDeque<Leaving> parcels = new ArrayDeque<>();
    private final Set<Long> remoteKeys = new HashSet<>();

    private long handle;
    private long callbackId;

    /** Whether the target applies operations in the order in which they retire here. */
    private boolean singleStream;

    private long issued;
    private long lastWrite;
    private long lastFlush;
    private boolean retiredUnflushed;
    private boolean lost;

    /** Operations up to this ticket need their local memory no more, and have delivered what they fetched. */
    private volatile long retired;

    /** Operations up to this ticket have also taken effect at the target. */
    private volatile long completed;

    Endpoint(Worker worker, int pe) {
        this.worker = worker;
        this.ucp = worker.ucp();
        this.pe = pe;
        awaited = "PE " + pe + " to answer over UCX";
    }

    int pe() {
        return pe;
    }

    /** Returns UCX's status. Our own PE cannot die under us, and UCX's loopback has no failure handling. */
    int connect(long workerHandle, byte[] address, boolean watchPeer) {
        try (Arena arena = Arena.ofConfined()) {
            long fields = UcpAbi.UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
            Struct params = new Struct(UcpAbi.EP_PARAMS, arena)
                    .set("address", arena.allocateFrom(JAVA_BYTE, address).address());
            if (watchPeer) {
                callbackId = Callbacks.onFailure(this::fail);
                fields |= UcpAbi.UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE | UcpAbi.UCP_EP_PARAM_FIELD_ERR_HANDLER;
                params.set("err_mode", UcpAbi.UCP_ERR_HANDLING_MODE_PEER)
                        .set("err_handler.cb", Callbacks.ADDRESS)
                        .set("err_handler.arg", callbackId);
            }
            MemorySegment out = arena.allocate(JAVA_LONG);
            int status = ucp.epCreate.status(
                    workerHandle, params.set("field_mask", fields).address(), out.address());
            if (status == UcpAbi.UCS_OK) {
                handle = out.get(JAVA_LONG, 0);
            } else {
                Callbacks.forget(callbackId);
            }
            return status;
        }
    }

    /** Follows {@link #connect}, before the first operation. */
    void relyOnStreamOrder() {
        singleStream = isOneTcpLane(PrintedText.capture(DESCRIPTION_BYTES, file -> ucp.epPrintInfo.call(handle, file)));
    }

    /** UCX 1.13 tells an endpoint's lanes only in print. A form that we do not know gives false, which is always safe. */
    static boolean isOneTcpLane(String description) {
        List<String> lanes =
                description.lines().filter(line -> line.contains(" lane[")).toList();
        return lanes.size() == 1 && lanes.getFirst().contains(":tcp/");
    }

    long unpackKey(byte[] packed) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG);
            long bytes = arena.allocateFrom(JAVA_BYTE, packed).address();
            ucp.check(ucp.rkeyUnpack.status(handle, bytes, out.address()), "unpack a key of PE " + pe);
            remoteKeys.add(out.get(JAVA_LONG, 0));
            return out.get(JAVA_LONG, 0);
        }
    }

    /** No operation may be using them. */
    void destroyKeys(long[] keys) {
        worker.lock();
        try {
            for (long key : keys) {
                if (remoteKeys.remove(key)) {
                    ucp.rkeyDestroy.call(key);
                }
            }
        } finally {
            worker.unlock();
        }
    }

    /** Starts an operation on a range within one part. Returns false, leaving it with the caller, if the peer is lost. */
    boolean start(Operation operation, UcxKey key, long offset) {
        int part = key.partAt(offset);
        return !lost && submit(operation, key.addressIn(part, offset), key.use(this, part, issued + 1));
    }

    private boolean submit(Operation operation, long remoteAddress, long remoteKey) {
        long result = singleStream && ShortWrite.suits(operation)
                ? worker.requests().send(handle, operation, ShortWrite.writeHeader(operation, remoteAddress))
                : worker.requests().start(handle, operation, remoteAddress, remoteKey);
        if (result == UcpAbi.UCS_ERR_NO_MEMORY
                || result == UcpAbi.UCS_ERR_INVALID_PARAM
                || result == UcpAbi.UCS_ERR_UNSUPPORTED) {
            throw new ComponentException(
                    "UCX cannot start a " + operation.kind + " to PE " + pe + ": " + ucp.describe((int) result));
        }
        if (result < 0) {
            fail((int) result);
            return false;
        }
        operation.request = result;
        operation.ticket = ++issued;
        if (operation.kind.needsFlush()) {
            lastWrite = issued;
        } else if (operation.kind == Operation.Kind.FLUSH) {
            lastFlush = issued;
        }
        if (result == 0 && underWay.isEmpty()) {
            retire(operation);
        } else {
            watch();
            underWay.add(operation);
        }
        return true;
    }

    private void watch() {
        if (underWay.isEmpty() && parcels.isEmpty()) {
            worker.watch(this);
        }
    }

    boolean hasRoomForParcel() {
        return parcels.size() < MOST_PARCELS_UNDER_WAY;
    }

    /** Gives the buffer back once UCX has sent it. A parcel to a lost peer is dropped, as the job is ending. */
    void sendParcel(Staging.Buffer buffer, long length) {
        long result = lost ? 0 : worker.requests().sendParcel(handle, buffer, length);
        if (result > 0) {
            watch();
            parcels.add(new Leaving(result, buffer));
            worker.rouse();
            return;
        }
        buffer.giveBack();
        if (result < 0) {
            fail((int) result);
        }
    }

    /** Makes sure that {@code ticket} will be completed without another call. */
    void flushUpTo(long ticket) {
        if (ticket > completed && ticket > lastFlush && lastWrite > lastFlush && !lost) {
            var _ = submit(new Operation(Operation.Kind.FLUSH), 0, 0);
        }
    }

    /** Retires what has completed, and says whether nothing is left. */
    boolean reap() {
        while (!underWay.isEmpty() && hasEnded(underWay.element().request)) {
            retire(underWay.remove());
        }
        while (!parcels.isEmpty() && hasEnded(parcels.element().request())) {
            parcels.remove().buffer().giveBack();
        }
        return underWay.isEmpty() && parcels.isEmpty();
    }

    /** Frees the request if so. */
    private boolean hasEnded(long request) {
        if (request == 0) {
            return true;
        }
        int status = ucp.requestCheckStatus.status(request);
        if (status == UcpAbi.UCS_INPROGRESS) {
            return false;
        }
        ucp.requestFree.call(request);
        if (status != UcpAbi.UCS_OK) {
            fail(status);
        }
        return true;
    }

    private void retire(Operation operation) {
        if (lost) {
            operation.release();
            return;
        }
        operation.deliver();
        operation.release();
        retiredUnflushed = operation.kind != Operation.Kind.FLUSH && (retiredUnflushed || operation.kind.needsFlush());
        if (!retiredUnflushed) {
            completed = operation.ticket;
        }
        retired = operation.ticket;
    }

    private void fail(int status) {
        if (!lost) {
            lost = true;
            worker.peerLost(pe, status);
        }
    }

    boolean hasCompleted(long ticket) {
        return completed >= ticket;
    }

    /** Whether an operation that starts now cannot overtake {@code ticket}. Any thread may ask. */
    boolean isAhead(long ticket) {
        return (singleStream ? retired : completed) >= ticket;
    }

    /** Waits until {@link #isAhead}. */
    void awaitAhead(long ticket) {
        if (singleStream) {
            awaitRetired(ticket);
        } else {
            complete(ticket);
        }
    }

    void awaitRetired(long ticket) {
        if (retired < ticket) {
            worker.await(() -> retired >= ticket, awaited);
        }
    }

    /** Follows {@link #flushUpTo}. */
    void awaitCompleted(long ticket) {
        if (completed < ticket) {
            worker.await(() -> completed >= ticket, awaited);
        }
    }

    /** Flushes and waits. */
    void complete(long ticket) {
        if (completed < ticket) {
            worker.enter();
            try {
                flushUpTo(ticket);
            } finally {
                worker.unlock();
            }
            awaitCompleted(ticket);
        }
    }

    /** Gives up all that is under way, and returns what {@link Requests#abandon} does. */
    long abandon() {
        lost = true;
        Callbacks.forget(callbackId);
        for (Operation operation : underWay) {
            if (operation.request != 0) {
                ucp.requestFree.call(operation.request);
            }
        }
        underWay.clear();
        parcels.forEach(parcel -> ucp.requestFree.call(parcel.request()));
        parcels.clear();
        // Without failure handling it cannot be closed by force, and goes with the worker.
        return callbackId == 0 ? 0 : worker.requests().abandon(handle);
    }

    /** Follows {@link #abandon}, once UCX has let go of the operations. */
    void destroyAllKeys() {
        remoteKeys.forEach(ucp.rkeyDestroy::call);
        remoteKeys.clear();
    }
}
