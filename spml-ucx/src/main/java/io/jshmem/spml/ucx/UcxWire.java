package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.PrintedText;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spml.common.Engine;
import io.jshmem.spml.common.NativeStruct;
import io.jshmem.spml.common.PeerWire;
import io.jshmem.spml.common.Staging;
import io.jshmem.spml.common.Transfer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A UCP endpoint. A transfer's {@code progress} is UCX's request, or 0 if the call completed at once. */
final class UcxWire implements PeerWire {
    private static final int DESCRIPTION_BYTES = 4096;

    private final Engine engine;
    private final Ucp ucp;
    private final UcpCalls calls;
    private final int pe;
    private final boolean toSelf;
    private final boolean cpuAtomics;
    private final Set<Long> remoteKeys = new HashSet<>();
    private final ArrayDeque<Transfer> withRequests = new ArrayDeque<>();

    private long handle;
    private long callbackId;
    private boolean peerErrorMode;

    /** Whether the target applies operations in the order in which they end here. */
    private boolean singleStream;

    UcxWire(Engine engine, UcxContext context, UcpCalls calls, int pe, boolean toSelf) {
        this.engine = engine;
        this.calls = calls;
        this.pe = pe;
        this.toSelf = toSelf;
        ucp = context.ucp();
        cpuAtomics = context.usesCpuAtomics();
    }

    void connect(long worker, byte[] address) {
        try (Arena arena = Arena.ofConfined()) {
            long fields = UcpAbi.UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
            NativeStruct params = new NativeStruct(UcpAbi.EP_PARAMS, arena)
                    .set("address", arena.allocateFrom(JAVA_BYTE, address).address());
            // Our own PE cannot die under us, and UCX's loopback has no failure handling.
            if (!toSelf) {
                // Without a handler UCX treats a card's error as fatal, whatever the mode.
                callbackId = Callbacks.onFailure(this::fail);
                fields |= UcpAbi.UCP_EP_PARAM_FIELD_ERR_HANDLER;
                params.set("err_handler.cb", Callbacks.ADDRESS).set("err_handler.arg", callbackId);
                // The newer protocols have no atomics in this mode.
                peerErrorMode = !UcxEnvironment.usesNewerProtocols(ucp.version());
            }
            if (peerErrorMode) {
                fields |= UcpAbi.UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE;
                params.set("err_mode", UcpAbi.UCP_ERR_HANDLING_MODE_PEER);
            }
            MemorySegment out = arena.allocate(JAVA_LONG);
            int status = (byte)
                    ucp.epCreate.call(worker, params.set("field_mask", fields).address(), out.address());
            if (status != UcpAbi.UCS_OK) {
                Callbacks.forget(callbackId);
                throw new SetupException("UCX cannot reach PE " + pe + ": " + ucp.describe(status)
                        + ". Both need a network transport in UCX_TLS (tcp, rc or dc) and devices in UCX_NET_DEVICES"
                        + " that reach each other; ucx_info -d lists them.");
            }
            handle = out.get(JAVA_LONG, 0);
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

    @Override
    public long importKey(byte[] remoteKey) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG);
            long bytes = arena.allocateFrom(JAVA_BYTE, remoteKey).address();
            ucp.check(ucp.rkeyUnpack.call(handle, bytes, out.address()), "unpack a key of PE " + pe);
            remoteKeys.add(out.get(JAVA_LONG, 0));
            return out.get(JAVA_LONG, 0);
        }
    }

    @Override
    public void releaseKey(long key) {
        if (remoteKeys.remove(key)) {
            ucp.rkeyDestroy.call(key);
        }
    }

    @Override
    public boolean start(Transfer transfer) {
        // Over TCP, UCX acknowledges each of its own writes, which costs as much again. One flush vouches for all of
        // ours.
        long result = singleStream && transfer.kind.needsFlush() && transfer.length <= Staging.MEDIUM_BYTES
                ? calls.sendRequest(handle, transfer)
                : calls.start(handle, transfer);
        if (result == UcpAbi.UCS_ERR_NO_MEMORY
                || result == UcpAbi.UCS_ERR_INVALID_PARAM
                || result == UcpAbi.UCS_ERR_UNSUPPORTED) {
            throw new ComponentException(
                    "UCX cannot start a " + transfer.kind + " to PE " + pe + ": " + ucp.describe((int) result));
        }
        transfer.progress = Math.max(result, 0);
        if (result < 0) {
            fail((int) result);
        } else if (result > 0) {
            withRequests.add(transfer);
        }
        return result <= 0;
    }

    @Override
    public boolean hasEnded(Transfer transfer) {
        if (transfer.progress == 0) {
            return true;
        }
        int status = (byte) ucp.requestCheckStatus.call(transfer.progress);
        if (status == UcpAbi.UCS_INPROGRESS) {
            return false;
        }
        ucp.requestFree.call(transfer.progress);
        withRequests.remove(transfer);
        if (status != UcpAbi.UCS_OK) {
            fail(status);
        }
        return true;
    }

    /** UCX's own fence is of no use: it covers the whole worker, and either blocks or orders only within one lane. */
    @Override
    public boolean keepsOrder(Transfer transfer) {
        return singleStream;
    }

    /** {@code ucp_ep_flush_nbx} is local on a card, but waits for the target's word on what its CPU applies. */
    @Override
    public boolean mayLandLate(Transfer write) {
        return !singleStream && (write.kind == Transfer.Kind.PUT || !cpuAtomics);
    }

    /** In Debian's build of 1.13.1, the loopback's fetching AND, OR and XOR take the word itself for the operand. */
    @Override
    public boolean canFetch(AtomicOp op) {
        return !toSelf || (op != AtomicOp.AND && op != AtomicOp.OR && op != AtomicOp.XOR);
    }

    private void fail(int status) {
        engine.peerLost(pe, ucp.describe(status));
    }

    /** Gives up all that is under way, and returns what {@link UcpCalls#abandon} does. */
    long abandon() {
        Callbacks.forget(callbackId);
        withRequests.forEach(transfer -> ucp.requestFree.call(transfer.progress));
        withRequests.clear();
        // In the other mode it cannot be closed by force, and goes with the worker.
        return peerErrorMode ? calls.abandon(handle) : 0;
    }

    /** Follows {@link #abandon}, once UCX has let go of the operations. */
    void releaseAllKeys() {
        remoteKeys.forEach(ucp.rkeyDestroy::call);
        remoteKeys.clear();
    }
}
