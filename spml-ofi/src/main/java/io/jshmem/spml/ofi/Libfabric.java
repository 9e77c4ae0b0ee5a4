package io.jshmem.spml.ofi;

import io.jshmem.os.NativeFunction;
import io.jshmem.spi.ComponentException;
import io.jshmem.spml.common.NativeLibrary;
import java.util.HashMap;
import java.util.Map;

/** A loaded libfabric. All but these few functions are reached through its objects: see {@link Fid}. */
final class Libfabric {
    private static final int OLDEST = version(1, 17);

    /** From this interface on, EFA uses the card's own reads and writes wherever it has them. */
    private static final int PREFERRED = version(1, 18);

    private static final String REMEDY = "Install libfabric 1.17 or later (the package libfabric1 or libfabric), or set"
            + " spml.ofi.library to the path of its libfabric.so.1";
    private static final Map<String, Libfabric> LOADED = new HashMap<>();

    final NativeFunction getInfo;
    final NativeFunction dupInfo;
    final NativeFunction freeInfo;
    final NativeFunction fabric;

    private final NativeFunction strError;
    private final String name;
    private final int version;

    private Libfabric(String name) {
        this.name = name;
        NativeLibrary library = new NativeLibrary(name, REMEDY);
        version = (int) library.function("fi_version").call(0);
        if (version < OLDEST) {
            throw new ComponentException(this + " is too old. " + REMEDY);
        }
        getInfo = library.function("fi_getinfo");
        dupInfo = library.function("fi_dupinfo");
        freeInfo = library.function("fi_freeinfo");
        fabric = library.function("fi_fabric");
        strError = library.function("fi_strerror");
    }

    /** A {@link ComponentException} says what to install. */
    static synchronized Libfabric load(OfiSettings settings) {
        if (LOADED.isEmpty()) {
            OfiEnvironment.prepare(settings.needsCache());
        }
        return LOADED.computeIfAbsent(settings.library(), Libfabric::new);
    }

    private static int version(int major, int minor) {
        return major << 16 | minor;
    }

    /** The version of the interface to ask for. */
    int interfaceVersion() {
        return Math.min(version, PREFERRED);
    }

    /** libfabric's words for an error, with either sign. */
    String describe(long error) {
        return NativeLibrary.text(strError.call(Math.abs(error)));
    }

    /** Throws if a function that returns a C {@code int} has failed. {@code what} completes "libfabric cannot ...". */
    void check(long result, String what) {
        int status = (int) result;
        if (status < 0) {
            throw new ComponentException("libfabric cannot " + what + ": " + describe(status));
        }
    }

    @Override
    public String toString() {
        return "libfabric " + (version >> 16) + "." + (version & 0xFFFF) + " (" + name + ")";
    }
}
