package io.jshmem.spml.ofi;

import io.jshmem.os.LibcFunction;
import io.jshmem.os.NativeEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/** The variables that we set for libfabric, which reads them as it is loaded. */
final class OfiEnvironment {
    static final int SYS_USERFAULTFD = System.getProperty("os.arch").equals("aarch64") ? 282 : 323;
    static final int UFFD_USER_MODE_ONLY = 1;

    private OfiEnvironment() {}

    static void prepare(boolean needsCache) {
        // The PSM libraries that Debian's build brings would take the signals that the JVM lives on.
        NativeEnvironment.force("IPATH_NO_BACKTRACE", "1");
        NativeEnvironment.unset("HFI_BACKTRACE");
        // The provider shm, which EFA would use for neighbours, deletes its segment on the JVM's routine SIGSEGVs.
        NativeEnvironment.force("FI_EFA_ENABLE_SHM_TRANSFER", "0");
        // Matching in hardware alone aborts when many PEs send to one that is slow to receive.
        NativeEnvironment.setDefault("FI_CXI_RX_MATCH_MODE", "hybrid");
        NativeEnvironment.setDefault(
                "FI_MR_CACHE_MONITOR", monitor(needsCache, OfiEnvironment::hasUserfaultfd, Path.of("/dev/kdreg2")));
    }

    /**
     * Never {@code memhooks}, which patches mmap while the JVM's threads run. We register all that we send from, so most
     * providers need no cache. A monitor that cannot start would keep cxi's domain from opening.
     */
    static String monitor(boolean needsCache, BooleanSupplier hasUserfaultfd, Path kdreg2) {
        if (needsCache && hasUserfaultfd.getAsBoolean()) {
            return "userfaultfd";
        }
        return needsCache && Files.isReadable(kdreg2) ? "kdreg2" : "disabled";
    }

    /** A container or a sysctl may forbid it. */
    private static boolean hasUserfaultfd() {
        LibcFunction syscall = LibcFunction.returningLong("syscall");
        long descriptor = syscall.call(SYS_USERFAULTFD, UFFD_USER_MODE_ONLY);
        if (descriptor < 0) {
            // Kernels before 5.11 do not know the flag.
            descriptor = syscall.call(SYS_USERFAULTFD, 0);
        }
        return descriptor >= 0 && LibcFunction.returningInt("close").call(descriptor) == 0;
    }
}
