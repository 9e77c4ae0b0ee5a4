package io.jshmem.spml.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** What only the provider {@code efa} can be asked. The names are those of {@code rdma/fi_ext.h}, from 1.18 on. */
final class Efa {
    static final int FI_OPT_EFA_EMULATED_READ = -(0xefa << 16) + 1;
    static final int FI_OPT_EFA_EMULATED_WRITE = -(0xefa << 16) + 2;

    private Efa() {}

    /** Older cards have no RDMA. The target's CPU then does the work, as over TCP. A library that cannot say emulates. */
    static boolean emulatesReadsOrWrites(Fid endpoint) {
        return isSetOrUnknown(endpoint, FI_OPT_EFA_EMULATED_READ)
                || isSetOrUnknown(endpoint, FI_OPT_EFA_EMULATED_WRITE);
    }

    private static boolean isSetOrUnknown(Fid endpoint, int option) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(JAVA_BYTE);
            MemorySegment length = arena.allocateFrom(JAVA_LONG, value.byteSize());
            int result = (int) endpoint.function("ops", FiAbi.OPS_EP, "getopt")
                    .apply(endpoint.address(), FiAbi.FI_OPT_ENDPOINT, option, value.address(), length.address());
            return result != 0 || value.get(JAVA_BYTE, 0) != 0;
        }
    }
}
