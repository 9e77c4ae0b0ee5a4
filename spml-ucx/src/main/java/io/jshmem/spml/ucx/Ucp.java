package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.jshmem.os.NativeFunction;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spml.common.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** A loaded libucp. It stays for the life of the process, as UCX keeps threads and hooks. */
final class Ucp {
    private static final String SETTING = "spml.ucx.library";
    private static final String REMEDY = "Install UCX 1.13 or later (the package libucx0 or ucx), or set " + SETTING
            + " to the path of its libucp.so.0";
    private static final Map<String, Ucp> LOADED = new HashMap<>();

    final NativeFunction configRead;
    final NativeFunction configModify;
    final NativeFunction configRelease;
    final NativeFunction initVersion;
    final NativeFunction cleanup;
    final NativeFunction contextPrintInfo;
    final NativeFunction memMap;
    final NativeFunction memQuery;
    final NativeFunction memUnmap;
    final NativeFunction rkeyPack;
    final NativeFunction rkeyBufferRelease;
    final NativeFunction rkeyUnpack;
    final NativeFunction rkeyDestroy;
    final NativeFunction workerCreate;
    final NativeFunction workerDestroy;
    final NativeFunction workerGetAddress;
    final NativeFunction workerReleaseAddress;
    final NativeFunction workerGetEfd;
    final NativeFunction workerArm;

    final NativeFunction workerProgress;
    final NativeFunction epCreate;
    final NativeFunction epClose;
    final NativeFunction epFlush;
    final NativeFunction epPrintInfo;
    final NativeFunction amSetHandler;
    final NativeFunction amSend;
    final NativeFunction put;
    final NativeFunction get;
    final NativeFunction atomic;
    final NativeFunction requestCheckStatus;
    final NativeFunction requestFree;

    private final NativeLibrary library;
    private final NativeFunction statusString;
    private final Version version;

    /** A library's version. */
    record Version(int major, int minor, int patch) {
        @Override
        public String toString() {
            return major + "." + minor + "." + patch;
        }
    }

    private Ucp(String name) {
        library = new NativeLibrary(name, REMEDY);
        version = readVersion(library.function("ucp_get_version"));
        if (version.major() != UcpAbi.API_MAJOR || version.minor() < UcpAbi.API_MINOR) {
            throw new ComponentException(name + " is UCX " + version + ". " + REMEDY);
        }
        configRead = library.function("ucp_config_read");
        configModify = library.function("ucp_config_modify");
        configRelease = library.function("ucp_config_release");
        initVersion = library.function("ucp_init_version");
        cleanup = library.function("ucp_cleanup");
        contextPrintInfo = library.function("ucp_context_print_info");
        memMap = library.function("ucp_mem_map");
        memQuery = library.function("ucp_mem_query");
        memUnmap = library.function("ucp_mem_unmap");
        rkeyPack = library.function("ucp_rkey_pack");
        rkeyBufferRelease = library.function("ucp_rkey_buffer_release");
        rkeyUnpack = library.function("ucp_ep_rkey_unpack");
        rkeyDestroy = library.function("ucp_rkey_destroy");
        workerCreate = library.function("ucp_worker_create");
        workerDestroy = library.function("ucp_worker_destroy");
        workerGetAddress = library.function("ucp_worker_get_address");
        workerReleaseAddress = library.function("ucp_worker_release_address");
        workerGetEfd = library.function("ucp_worker_get_efd");
        workerArm = library.function("ucp_worker_arm");

        workerProgress = library.function("ucp_worker_progress");
        epCreate = library.function("ucp_ep_create");
        epClose = library.function("ucp_ep_close_nbx");
        epFlush = library.function("ucp_ep_flush_nbx");
        epPrintInfo = library.function("ucp_ep_print_info");
        amSetHandler = library.function("ucp_worker_set_am_recv_handler");
        amSend = library.function("ucp_am_send_nbx");
        put = library.function("ucp_put_nbx");
        get = library.function("ucp_get_nbx");
        atomic = library.function("ucp_atomic_op_nbx");
        requestCheckStatus = library.function("ucp_request_check_status");
        requestFree = library.function("ucp_request_free");
        statusString = library.function("ucs_status_string");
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
            return Probe.usable("UCX " + ucp.version + " (" + ucp.library.name() + ")");
        } catch (ComponentException e) {
            return Probe.unusable(String.valueOf(e.getMessage()));
        }
    }

    Version version() {
        return version;
    }

    /** UCX's words for a status. */
    String describe(int status) {
        return NativeLibrary.text(statusString.call(status));
    }

    /** Throws unless a call gave the status OK, which is one byte. {@code what} completes "UCX cannot ...". */
    void check(long result, String what) {
        int status = (byte) result;
        if (status != UcpAbi.UCS_OK) {
            throw new ComponentException("UCX cannot " + what + ": " + describe(status));
        }
    }

    private static Version readVersion(NativeFunction getVersion) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment numbers = arena.allocate(JAVA_INT, 3);
            long at = numbers.address();
            getVersion.call(at, at + Integer.BYTES, at + 2L * Integer.BYTES);
            int[] read = numbers.toArray(JAVA_INT);
            return new Version(read[0], read[1], read[2]);
        }
    }
}
