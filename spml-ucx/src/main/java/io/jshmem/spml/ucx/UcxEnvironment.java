package io.jshmem.spml.ucx;

import io.jshmem.os.NativeEnvironment;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code UCX_*} variables that we set. UCX reads some of them as it is loaded. */
final class UcxEnvironment {
    private UcxEnvironment() {}

    static void prepare() {
        // The JVM takes SIGSEGV for every compiled null check, and needs other signals too.
        NativeEnvironment.force("UCX_ERROR_SIGNALS", "");
        NativeEnvironment.force("UCX_DEBUG_SIGNO", "0");
        // Otherwise UCX patches mmap while the JVM's threads run. We register all that we send from, so need no cache.
        NativeEnvironment.setDefault("UCX_MEM_EVENTS", "n");
        NativeEnvironment.setDefault("UCX_LOG_FILE", "stderr");
        // UCX warns of a variable for a transport that it does not open.
        if (allowsTcp(System.getenv("UCX_TLS"))) {
            // With it, and UCX's newer protocols, a small put waits for the target.
            NativeEnvironment.setDefault("UCX_TCP_PUT_ENABLE", "n");
            // Each segment costs a system call and an acknowledgement. The default is 8K, and receivers take 64K.
            NativeEnvironment.setDefault("UCX_TCP_TX_SEG_SIZE", "64K");
        }
    }

    /** Whether UCX runs its second generation of protocols, which is the default from 1.16 on. */
    static boolean usesNewerProtocols(Ucp.Version version) {
        String setting = System.getenv("UCX_PROTO_ENABLE");
        return setting == null
                ? version.minor() >= 16
                : !Set.of("n", "no", "off", "0").contains(setting.toLowerCase(Locale.ROOT));
    }

    static boolean allowsTcp(@Nullable String transports) {
        if (transports == null || transports.equals("all")) {
            return true;
        }
        boolean excluding = transports.startsWith("^");
        return excluding
                != Arrays.asList(transports.substring(excluding ? 1 : 0).split(","))
                        .contains("tcp");
    }
}
