package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.PrintedText;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.Settings;
import io.jshmem.spml.common.NativeLibrary;
import io.jshmem.spml.common.NativeStruct;
import io.jshmem.spml.common.Pinned;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A PE's UCP context, which the transport and the memory provider share, and the memory registered with it. */
@Singleton
final class UcxContext implements AutoCloseable {
    private static final int DESCRIPTION_BYTES = 64 << 10;
    private static final int READABLE = UcpAbi.UCP_MEM_MAP_PROT_LOCAL_READ | UcpAbi.UCP_MEM_MAP_PROT_REMOTE_READ;
    private static final int WRITABLE = UcpAbi.UCP_MEM_MAP_PROT_LOCAL_WRITE | UcpAbi.UCP_MEM_MAP_PROT_REMOTE_WRITE;

    private final Ucp ucp;
    private final long handle;
    private final Set<Mapping> registered = new HashSet<>();
    private final Set<Mapping> allocated = new HashSet<>();
    private boolean closed;

    @Inject
    UcxContext(Settings settings, Job job) {
        ucp = Ucp.load(settings);
        long usual = open(job, Map.of());
        Map<String, String> changes = changesForCards(
                describe(usual).cards(),
                ucp.version(),
                RdmaPort.CARDS,
                Arrays.binarySearch(job.neighbours(), job.myPe()));
        if (!changes.isEmpty()) {
            ucp.cleanup.call(usual);
        }
        handle = changes.isEmpty() ? usual : open(job, changes);
    }

    /** Only a context says which cards the user's variables leave, so one that has cards may be opened twice. */
    static Map<String, String> changesForCards(List<String> cards, Ucp.Version version, Path sysfs, int localNumber) {
        Map<String, String> changes = new HashMap<>();
        // The newer protocols may send a put and the read that completes it through different cards.
        if (cards.size() > 1 && UcxEnvironment.usesNewerProtocols(version)) {
            changes.put("NET_DEVICES", RdmaPort.choose(sysfs, cards, localNumber));
        }
        // 1.13 ignores our memory handles and, with memory events off, has no cache: it would register at each call.
        if (!cards.isEmpty() && version.minor() == 13 && System.getenv("UCX_ZCOPY_THRESH") == null) {
            changes.put("ZCOPY_THRESH", "inf");
        }
        return changes;
    }

    private long open(Job job, Map<String, String> changes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG);
            ucp.check(ucp.configRead.call(0, 0, out.address()), "read the UCX_* variables");
            long config = out.get(JAVA_LONG, 0);
            try {
                changes.forEach((name, value) -> set(arena, config, name, value));
                return init(arena, config, job);
            } finally {
                ucp.configRelease.call(config);
            }
        }
    }

    private long init(Arena arena, long config, Job job) {
        // With a card's atomics, neighbours could not use the CPU's on each other's memory.
        setDefault(arena, config, "ATOMIC_MODE", "cpu");
        // Our active messages are short, and need no connection on a second device.
        setDefault(arena, config, "MAX_RNDV_RAILS", "1");
        // Keys from the worker's pool could not outlive it, as they must when it has operations left at the end.
        set(arena, config, "RKEY_MPOOL_MAX_MD", "-1");
        NativeStruct params = new NativeStruct(UcpAbi.PARAMS, arena)
                .set(
                        "field_mask",
                        UcpAbi.UCP_PARAM_FIELD_FEATURES
                                | UcpAbi.UCP_PARAM_FIELD_MT_WORKERS_SHARED
                                | UcpAbi.UCP_PARAM_FIELD_ESTIMATED_NUM_EPS
                                | UcpAbi.UCP_PARAM_FIELD_ESTIMATED_NUM_PPN)
                .set(
                        "features",
                        UcpAbi.UCP_FEATURE_RMA
                                | UcpAbi.UCP_FEATURE_AMO32
                                | UcpAbi.UCP_FEATURE_AMO64
                                | UcpAbi.UCP_FEATURE_WAKEUP
                                | UcpAbi.UCP_FEATURE_AM)
                // One thread may register while another drives the worker.
                .set("mt_workers_shared", 1)
                .set("estimated_num_eps", job.nPes())
                .set("estimated_num_ppn", job.neighbours().length);
        MemorySegment out = arena.allocate(JAVA_LONG);
        int status = (byte)
                ucp.initVersion.call(UcpAbi.API_MAJOR, UcpAbi.API_MINOR, params.address(), config, out.address(), 0, 0);
        ucp.check(status, "start (compare UCX_TLS and UCX_NET_DEVICES with what ucx_info -d lists)");
        return out.get(JAVA_LONG, 0);
    }

    /** For this context alone, whereas a variable would also bind an MPI in the same process. */
    private void setDefault(Arena arena, long config, String name, String value) {
        if (System.getenv("UCX_" + name) == null) {
            set(arena, config, name, value);
        }
    }

    private void set(Arena arena, long config, String name, String value) {
        long status = ucp.configModify.call(
                config,
                arena.allocateFrom(name).address(),
                arena.allocateFrom(value).address());
        ucp.check(status, "set " + name + " to " + value);
    }

    UcxDevices devices() {
        return describe(handle);
    }

    private UcxDevices describe(long context) {
        return UcxDevices.listedIn(
                PrintedText.capture(DESCRIPTION_BYTES, file -> ucp.contextPrintInfo.call(context, file)));
    }

    Ucp ucp() {
        return ucp;
    }

    long handle() {
        return handle;
    }

    boolean usesCpuAtomics() {
        String mode = System.getenv("UCX_ATOMIC_MODE");
        return mode == null || mode.equalsIgnoreCase("cpu");
    }

    /** Registers memory that is not empty. */
    synchronized Mapping register(MemorySegment memory, boolean writable, boolean nonBlocking) {
        int flags = nonBlocking ? UcpAbi.UCP_MEM_MAP_NONBLOCK : 0;
        Mapping mapping = map(memory.address(), memory.byteSize(), flags, writable ? READABLE | WRITABLE : READABLE);
        registered.add(mapping);
        return mapping;
    }

    /** Allocates memory, which closing the mapping frees. */
    synchronized Mapping allocate(long byteSize) {
        Mapping mapping = map(0, byteSize, UcpAbi.UCP_MEM_MAP_ALLOCATE, READABLE | WRITABLE);
        allocated.add(mapping);
        return mapping;
    }

    /** The result of {@link #allocate} in which {@code memory} lies, in a form that closing does not free. */
    synchronized Optional<Pinned> borrowAllocationOf(MemorySegment memory) {
        return allocated.stream()
                .filter(mapping -> memory.address() >= mapping.address
                        && memory.address() + memory.byteSize() <= mapping.address + mapping.byteSize)
                .findAny()
                .map(mapping -> new Mapping(mapping.memoryHandle, mapping.address, mapping.byteSize));
    }

    private Mapping map(long address, long byteSize, int flags, int rights) {
        if (closed) {
            throw new ComponentException("UCX has been shut down");
        }
        try (Arena arena = Arena.ofConfined()) {
            NativeStruct params = new NativeStruct(UcpAbi.MEM_MAP_PARAMS, arena)
                    .set(
                            "field_mask",
                            UcpAbi.UCP_MEM_MAP_PARAM_FIELD_ADDRESS
                                    | UcpAbi.UCP_MEM_MAP_PARAM_FIELD_LENGTH
                                    | UcpAbi.UCP_MEM_MAP_PARAM_FIELD_FLAGS
                                    | UcpAbi.UCP_MEM_MAP_PARAM_FIELD_PROT)
                    .set("address", address)
                    .set("length", byteSize)
                    .set("flags", flags)
                    .set("prot", rights);
            MemorySegment out = arena.allocate(JAVA_LONG);
            int status = (byte) ucp.memMap.call(handle, params.address(), out.address());
            if (status != UcpAbi.UCS_OK) {
                throw new NoMemoryException("UCX cannot " + (address == 0 ? "allocate " : "register ") + byteSize
                        + " bytes: " + ucp.describe(status) + ". Check the limit on locked memory (ulimit -l)");
            }
            long memoryHandle = out.get(JAVA_LONG, 0);
            NativeStruct found =
                    new NativeStruct(UcpAbi.MEM_ATTR, arena).set("field_mask", UcpAbi.UCP_MEM_ATTR_FIELD_ADDRESS);
            ucp.memQuery.call(memoryHandle, found.address());
            return new Mapping(memoryHandle, address == 0 ? found.get("address") : address, byteSize);
        }
    }

    /** The worker is gone by now. */
    @Override
    public synchronized void close() {
        List.copyOf(registered).forEach(Mapping::close);
        // A segment that is still allocated may be in the program's hands, and must stay.
        if (!closed && allocated.isEmpty()) {
            ucp.cleanup.call(handle);
        }
        closed = true;
    }

    /** A {@code ucp_mem_h}. */
    final class Mapping implements Pinned {
        private final long memoryHandle;
        private final long address;
        private final long byteSize;

        private Mapping(long memoryHandle, long address, long byteSize) {
            this.memoryHandle = memoryHandle;
            this.address = address;
            this.byteSize = byteSize;
        }

        @Override
        public long handle() {
            return memoryHandle;
        }

        long address() {
            return address;
        }

        @Override
        public byte[] remoteKey() {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment buffer = arena.allocate(JAVA_LONG);
                MemorySegment length = arena.allocate(JAVA_LONG);
                int status =
                        (byte) ucp.rkeyPack.call(handle, memoryHandle, buffer.address(), length.address(), 0, 0, 0);
                ucp.check(status, "pack a remote key");
                try {
                    return NativeLibrary.copy(buffer.get(JAVA_LONG, 0), length.get(JAVA_LONG, 0));
                } finally {
                    ucp.rkeyBufferRelease.call(buffer.get(JAVA_LONG, 0));
                }
            }
        }

        @Override
        public void close() {
            synchronized (UcxContext.this) {
                if (registered.remove(this) || allocated.remove(this)) {
                    ucp.memUnmap.call(handle, memoryHandle);
                }
            }
        }
    }
}
