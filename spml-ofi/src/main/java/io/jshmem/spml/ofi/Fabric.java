package io.jshmem.spml.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.NativeFunction;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.SetupException;
import io.jshmem.spml.common.NativeStruct;
import io.jshmem.spml.common.ProgressTask;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A PE's objects in libfabric: one endpoint, with its domain, queue and address table. Callers hold the engine's lock. */
final class Fabric {
    private static final int LONGEST_NAME = 512;

    private final Libfabric library;
    private final Deque<Fid> opened = new ArrayDeque<>();
    private final Set<Fid> regions = new HashSet<>();
    private final Arena arena = Arena.ofAuto();
    private final MemorySegment out = arena.allocate(JAVA_LONG);
    private final boolean bindsRegions;
    private final Fid fabric;
    private final Fid domain;
    private final Fid table;
    private final Fid queue;
    private final Fid endpoint;
    private final MemorySegment queues;
    private final NativeFunction tryWait;

    private final int descriptor;
    private long lastKey;

    Fabric(Libfabric library, ProviderInfo chosen, int pes) {
        this.library = library;
        bindsRegions = chosen.hasMemoryMode(FiAbi.FI_MR_ENDPOINT);
        // Writes ask for delivery one by one. As a default it would have every message acknowledged.
        chosen.transmitAttributes().set("op_flags", 0);
        long info = chosen.info().address();
        try {
            fabric = keep(
                    library.fabric.call(chosen.fabricAttributes().address(), out.address()),
                    FiAbi.FID_FABRIC,
                    "open " + chosen.provider());
            domain = keep(make(fabric, FiAbi.OPS_FABRIC, "domain", info), FiAbi.FID_DOMAIN, "open " + chosen.domain());
            NativeStruct size = new NativeStruct(FiAbi.AV_ATTR, arena)
                    .set("type", FiAbi.FI_AV_TABLE)
                    .set("count", pes);
            table = keep(make(domain, FiAbi.OPS_DOMAIN, "av_open", size.address()), FiAbi.FID_AV, "open a table");
            boolean waitable = makeQueue(FiAbi.FI_WAIT_FD) == 0;
            queue = keep(waitable ? 0 : makeQueue(FiAbi.FI_WAIT_NONE), FiAbi.FID_CQ, "open a completion queue");
            endpoint = keep(make(domain, FiAbi.OPS_DOMAIN, "endpoint", info), FiAbi.FID_EP, "open an endpoint");
            library.check(endpoint.bind(table, 0), "bind its table");
            library.check(endpoint.bind(queue, FiAbi.FI_SEND | FiAbi.FI_RECV), "bind its queue");
            library.check(endpoint.control(FiAbi.FI_ENABLE, 0), "enable an endpoint on " + chosen.domain());
            queues = arena.allocateFrom(JAVA_LONG, queue.address());
            tryWait = fabric.function("ops", FiAbi.OPS_FABRIC, "trywait");

            boolean usable = waitable && queue.control(FiAbi.FI_GETWAIT, out.address()) == 0;

            descriptor = usable ? out.get(JAVA_INT, 0) : -1;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private int make(Fid parent, StructLayout operations, String function, long attributes) {
        return (int) parent.function("ops", operations, function).call(parent.address(), attributes, out.address());
    }

    /** The size is the provider's own: cxi's is 131,072, and it aborts when its queue overflows. */
    private int makeQueue(int waitObject) {
        NativeStruct attributes = new NativeStruct(FiAbi.CQ_ATTR, arena)
                .set("format", FiAbi.FI_CQ_FORMAT_MSG)
                .set("wait_obj", waitObject);
        return make(domain, FiAbi.OPS_DOMAIN, "cq_open", attributes.address());
    }

    private Fid keep(long result, StructLayout layout, String what) {
        library.check(result, what);
        Fid made = new Fid(layout, out.get(JAVA_LONG, 0));
        opened.push(made);
        return made;
    }

    Fid endpoint() {
        return endpoint;
    }

    Fid queue() {
        return queue;
    }

    /** What a peer passes to {@link #insert}. */
    byte[] name() {
        try (Arena call = Arena.ofConfined()) {
            MemorySegment name = call.allocate(LONGEST_NAME, Long.BYTES);
            out.set(JAVA_LONG, 0, LONGEST_NAME);
            NativeFunction getName = endpoint.function("cm", FiAbi.OPS_CM, "getname");
            library.check(getName.call(endpoint.address(), name.address(), out.address()), "give its address");
            return name.asSlice(0, out.get(JAVA_LONG, 0)).toArray(JAVA_BYTE);
        }
    }

    /** Returns the peer's {@code fi_addr_t}. */
    long insert(int pe, byte[] name) {
        try (Arena call = Arena.ofConfined()) {
            MemorySegment room = call.allocate(LONGEST_NAME, Long.BYTES);
            MemorySegment.copy(name, 0, room, JAVA_BYTE, 0, name.length);
            long copy = room.address();
            int count =
                    (int) table.function("ops", FiAbi.OPS_AV, "insert").call(table.address(), copy, 1, out.address());
            if (count != 1) {
                throw new SetupException("libfabric cannot use the address of PE " + pe
                        + ". Give all PEs the same network in spml.ofi.domain; fi_info lists them.");
            }
            return out.get(JAVA_LONG, 0);
        }
    }

    Fid register(MemorySegment memory, boolean writable) {
        long access = FiAbi.FI_SEND
                | FiAbi.FI_WRITE
                | FiAbi.FI_REMOTE_READ
                | (writable ? FiAbi.FI_RECV | FiAbi.FI_READ | FiAbi.FI_REMOTE_WRITE : 0);
        int result = (int) domain.function("mr", FiAbi.OPS_MR, "reg")
                .call(domain.address(), memory.address(), memory.byteSize(), access, 0, ++lastKey, 0, out.address(), 0);
        Fid region = new Fid(FiAbi.FID_MR, out.get(JAVA_LONG, 0));
        if (result == 0 && bindsRegions) {
            result = region.bind(endpoint, 0);
            result = result == 0 ? region.control(FiAbi.FI_ENABLE, 0) : result;
            if (result != 0) {
                region.close();
            }
        }
        if (result != 0) {
            throw new NoMemoryException("libfabric cannot register " + memory.byteSize() + " bytes: "
                    + library.describe(result) + ". Check the limit on locked memory (ulimit -l)");
        }
        regions.add(region);
        return region;
    }

    void deregister(Fid region) {
        if (regions.remove(region)) {
            region.close();
        }
    }

    /** Or -1, if the provider has none. */
    int descriptor() {
        return descriptor;
    }

    ProgressTask.Outcome arm() {
        if (descriptor < 0) {
            return ProgressTask.Outcome.IDLE;
        }
        int result = (int) tryWait.call(fabric.address(), queues.address(), 1);
        return result == 0
                ? ProgressTask.Outcome.ARMED
                : result == -FiAbi.FI_EAGAIN ? ProgressTask.Outcome.BUSY : ProgressTask.Outcome.IDLE;
    }

    /** The endpoint goes before the memory that its operations use, unless that memory is bound to it. */
    void close() {
        if (!bindsRegions && !opened.isEmpty()) {
            opened.pop().close();
        }
        List.copyOf(regions).forEach(this::deregister);
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}
