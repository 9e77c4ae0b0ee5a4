package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.Envelope;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Settings;
import io.jshmem.spi.SetupException;
import io.jshmem.spml.common.Driver;
import io.jshmem.spml.common.Engine;
import io.jshmem.spml.common.NativeLibrary;
import io.jshmem.spml.common.NativeStruct;
import io.jshmem.spml.common.PeerWire;
import io.jshmem.spml.common.Pinned;
import io.jshmem.spml.common.ProgressTask;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A PE's UCP worker. Its address travels in an {@link Envelope}.
 *
 * <pre>UCX's major, minor and patch version (4 each) | the worker's address</pre>
 */
final class UcxWorker implements Driver {
    /** A request has a header, and a parcel has none. */
    static final int MESSAGE_ID = 0;

    private static final char FORMAT = 'U';
    private static final long CLOSE_NANOS = 1_000_000_000;

    private final Engine engine;
    private final UcxContext context;
    private final Ucp ucp;
    private final int myPe;
    private final boolean heapWithoutBlocking;
    private final boolean streamOrder;
    private final UcxDevices devices;
    private final UcpCalls calls;
    private final List<UcxWire> wires = new ArrayList<>();
    private final long handle;
    private final long messageCallback;
    private final int descriptor;

    UcxWorker(Engine engine, UcxContext context, Settings settings, int myPe) {
        this.engine = engine;
        this.context = context;
        this.myPe = myPe;
        ucp = context.ucp();
        heapWithoutBlocking = settings.getBoolean("spml.ucx.heap-reg-nb");
        streamOrder = settings.getBoolean("spml.ucx.stream-order");
        devices = context.devices();
        calls = new UcpCalls(ucp);
        try (Arena arena = Arena.ofConfined()) {
            NativeStruct params = new NativeStruct(UcpAbi.WORKER_PARAMS, arena)
                    .set("field_mask", UcpAbi.UCP_WORKER_PARAM_FIELD_THREAD_MODE | UcpAbi.UCP_WORKER_PARAM_FIELD_FLAGS)
                    .set("thread_mode", UcpAbi.UCS_THREAD_MODE_SERIALIZED)
                    .set("flags", UcpAbi.UCP_WORKER_FLAG_IGNORE_REQUEST_LEAK);
            MemorySegment out = arena.allocate(JAVA_LONG);
            ucp.check(ucp.workerCreate.call(context.handle(), params.address(), out.address()), "create a worker");
            handle = out.get(JAVA_LONG, 0);
            messageCallback = Callbacks.onMessage(engine);
            try {
                acceptMessages(arena);
                ucp.check(ucp.workerGetEfd.call(handle, out.address()), "give a descriptor to sleep on");
            } catch (RuntimeException e) {
                Callbacks.forget(messageCallback);
                ucp.workerDestroy.call(handle);
                throw e;
            }
            descriptor = out.get(JAVA_INT, 0);
        }
    }

    private void acceptMessages(Arena arena) {
        NativeStruct params = new NativeStruct(UcpAbi.AM_HANDLER_PARAM, arena)
                .set(
                        "field_mask",
                        UcpAbi.UCP_AM_HANDLER_PARAM_FIELD_ID
                                | UcpAbi.UCP_AM_HANDLER_PARAM_FIELD_FLAGS
                                | UcpAbi.UCP_AM_HANDLER_PARAM_FIELD_CB
                                | UcpAbi.UCP_AM_HANDLER_PARAM_FIELD_ARG)
                .set("id", MESSAGE_ID)
                .set("flags", UcpAbi.UCP_AM_FLAG_WHOLE_MSG)
                .set("cb", Callbacks.ADDRESS)
                .set("arg", messageCallback);
        ucp.check(ucp.amSetHandler.call(handle, params.address()), "accept active messages");
    }

    @Override
    public byte[] address() {
        byte[] address;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment start = arena.allocate(JAVA_LONG);
            MemorySegment length = arena.allocate(JAVA_LONG);
            ucp.check(ucp.workerGetAddress.call(handle, start.address(), length.address()), "give its address");
            address = NativeLibrary.copy(start.get(JAVA_LONG, 0), length.get(JAVA_LONG, 0));
            ucp.workerReleaseAddress.call(handle, start.get(JAVA_LONG, 0));
        }
        Ucp.Version version = ucp.version();
        return Envelope.seal(Envelope.start(FORMAT, 3 * Integer.BYTES + address.length)
                .putInt(version.major())
                .putInt(version.minor())
                .putInt(version.patch())
                .put(address));
    }

    @Override
    public PeerWire connect(int pe, byte[] published) {
        UcxWire wire = new UcxWire(engine, context, calls, pe, pe == myPe);
        wire.connect(handle, open(pe, published));
        wires.add(wire);
        if (streamOrder) {
            wire.relyOnStreamOrder();
        }
        return wire;
    }

    private byte[] open(int pe, byte[] published) {
        ByteBuffer in = Envelope.open(FORMAT, published)
                .orElseThrow(() -> new ComponentException(
                        "the UCX address of PE " + pe + " is damaged, or comes from another version of jshmem"));
        Ucp.Version theirs = new Ucp.Version(in.getInt(), in.getInt(), in.getInt());
        Ucp.Version ours = ucp.version();
        if (theirs.major() != ours.major() || theirs.minor() != ours.minor()) {
            throw new SetupException("PE " + pe + " has UCX " + theirs + " and PE " + myPe + " has " + ours
                    + ". Install one version on all nodes, or name it in spml.ucx.library.");
        }
        byte[] address = new byte[in.remaining()];
        in.get(address);
        return address;
    }

    @Override
    public Pinned pin(MemorySegment memory, boolean writable, boolean heap) {
        return (heap ? context.borrowAllocationOf(memory) : Optional.<Pinned>empty())
                .orElseGet(() -> context.register(memory, writable, heap && heapWithoutBlocking));
    }

    @Override
    public boolean poll() {
        return (int) ucp.workerProgress.call(handle) != 0;
    }

    @Override
    public ProgressTask.Outcome arm() {
        if (!devices.allHaveEvents()) {
            return ProgressTask.Outcome.IDLE;
        }
        return (byte) ucp.workerArm.call(handle) == UcpAbi.UCS_OK
                ? ProgressTask.Outcome.ARMED
                : ProgressTask.Outcome.BUSY;
    }

    @Override
    public int descriptor() {
        return descriptor;
    }

    @Override
    public boolean usesCard() {
        return devices.includeCard();
    }

    /** The keys go last: an endpoint that cannot be closed by force keeps its operations until the worker goes. */
    @Override
    public void stop() {
        Callbacks.forget(messageCallback);
        long[] closing = wires.stream().mapToLong(UcxWire::abandon).toArray();
        long start = System.nanoTime();
        for (long request : closing) {
            if (request > 0) {
                while ((byte) ucp.requestCheckStatus.call(request) == UcpAbi.UCS_INPROGRESS
                        && System.nanoTime() - start < CLOSE_NANOS) {
                    ucp.workerProgress.call(handle);
                }
                ucp.requestFree.call(request);
            }
        }
        ucp.workerDestroy.call(handle);
        wires.forEach(UcxWire::releaseAllKeys);
    }
}
