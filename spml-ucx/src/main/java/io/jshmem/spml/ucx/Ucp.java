package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.HashMap;
import java.util.Map;

/** A loaded libucp. It stays for the life of the process, as UCX keeps threads and hooks. */
final class Ucp {
    private static final String SETTING = "spml.ucx.library";
    private static final String REMEDY = "Install UCX 1.13 or later (the package libucx0 or ucx), or set " + SETTING
            + " to the path of its libucp.so.0";
    private static final int LONGEST_TEXT = 1024;
    private static final Map<String, Ucp> LOADED = new HashMap<>();

    final UcpFunction configRead;
    final UcpFunction configModify;
    final UcpFunction configRelease;
    final UcpFunction initVersion;
    final UcpFunction cleanup;
    final UcpFunction memMap;
    final UcpFunction memQuery;
    final UcpFunction memUnmap;
    final UcpFunction rkeyPack;
    final UcpFunction rkeyBufferRelease;
    final UcpFunction rkeyUnpack;
    final UcpFunction rkeyDestroy;
    final UcpFunction workerCreate;
    final UcpFunction workerDestroy;
    final UcpFunction workerGetAddress;
    final UcpFunction workerReleaseAddress;
    final UcpFunction workerGetEfd;
    final UcpFunction workerArm;
    final UcpFunction workerSignal;
    final UcpFunction workerProgress;
    final UcpFunction epCreate;
    final UcpFunction epClose;
    final UcpFunction epFlush;
    final UcpFunction epPrintInfo;
    final UcpFunction amSetHandler;
    final UcpFunction amSend;
    final UcpFunction put;
    final UcpFunction get;
    final UcpFunction atomic;
    final UcpFunction requestCheckStatus;
    final UcpFunction requestFree;

    private final String name;
    private final SymbolLookup symbols;
    private final UcpFunction statusString;
    private final Version version;

    /** A library's version. */
    record Version(int major, int minor, int patch) {
        @Override
        public String toString() {
            return major + "." + minor + "." + patch;
        }
    }

    private Ucp(String name) {
        this.name = name;
        try {
            symbols = SymbolLookup.libraryLookup(name, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new ComponentException("cannot load " + name + ". " + REMEDY, e);
        }
        version = readVersion(function("ucp_get_version"));
        if (version.major() != UcpAbi.API_MAJOR || version.minor() < UcpAbi.API_MINOR) {
            throw new ComponentException(name + " is UCX " + version + ". " + REMEDY);
        }
        configRead = function("ucp_config_read");
        configModify = function("ucp_config_modify");
        configRelease = function("ucp_config_release");
        initVersion = function("ucp_init_version");
        cleanup = function("ucp_cleanup");
        memMap = function("ucp_mem_map");
        memQuery = function("ucp_mem_query");
        memUnmap = function("ucp_mem_unmap");
        rkeyPack = function("ucp_rkey_pack");
        rkeyBufferRelease = function("ucp_rkey_buffer_release");
        rkeyUnpack = function("ucp_ep_rkey_unpack");
        rkeyDestroy = function("ucp_rkey_destroy");
        workerCreate = function("ucp_worker_create");
        workerDestroy = function("ucp_worker_destroy");
        workerGetAddress = function("ucp_worker_get_address");
        workerReleaseAddress = function("ucp_worker_release_address");
        workerGetEfd = function("ucp_worker_get_efd");
        workerArm = function("ucp_worker_arm");
        workerSignal = function("ucp_worker_signal");
        workerProgress = function("ucp_worker_progress");
        epCreate = function("ucp_ep_create");
        epClose = function("ucp_ep_close_nbx");
        epFlush = function("ucp_ep_flush_nbx");
        epPrintInfo = function("ucp_ep_print_info");
        amSetHandler = function("ucp_worker_set_am_recv_handler");
        amSend = function("ucp_am_send_nbx");
        put = function("ucp_put_nbx");
        get = function("ucp_get_nbx");
        atomic = function("ucp_atomic_op_nbx");
        requestCheckStatus = function("ucp_request_check_status");
        requestFree = function("ucp_request_free");
        statusString = function("ucs_status_string");
    }

    /** The library that the settings name; a {@link ComponentException} says what to install. */
    static synchronized Ucp load(Settings settings) {
        if (LOADED.isEmpty()) {
            UcxEnvironment.prepare();
        }
        return LOADED.computeIfAbsent(settings.getString(SETTING), Ucp::new);
    }

    static Probe probe(Settings settings) {
        try {
            Ucp ucp = load(settings);
            return Probe.usable("UCX " + ucp.version + " (" + ucp.name + ")");
        } catch (ComponentException e) {
            return Probe.unusable(String.valueOf(e.getMessage()));
        }
    }

    /** Copies bytes that UCX owns. */
    static byte[] copy(long address, long length) {
        return MemorySegment.ofAddress(address).reinterpret(length).toArray(JAVA_BYTE);
    }

    Version version() {
        return version;
    }

    /** UCX's words for a status. */
    String describe(int status) {
        return MemorySegment.ofAddress(statusString.call(status))
                .reinterpret(LONGEST_TEXT)
                .getString(0);
    }

    /** Throws unless the status is OK. {@code what} completes "UCX cannot ...". */
    void check(int status, String what) {
        if (status != UcpAbi.UCS_OK) {
            throw new ComponentException("UCX cannot " + what + ": " + describe(status));
        }
    }

    private UcpFunction function(String symbol) {
        return new UcpFunction(symbols.find(symbol)
                .orElseThrow(() -> new ComponentException(name + " has no " + symbol + ". " + REMEDY)));
    }

    private static Version readVersion(UcpFunction getVersion) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment numbers = arena.allocate(JAVA_INT, 3);
            long at = numbers.address();
            getVersion.call(at, at + Integer.BYTES, at + 2L * Integer.BYTES);
            int[] read = numbers.toArray(JAVA_INT);
            return new Version(read[0], read[1], read[2]);
        }
    }
}
