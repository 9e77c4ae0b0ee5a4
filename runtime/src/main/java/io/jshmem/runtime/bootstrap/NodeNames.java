package io.jshmem.runtime.bootstrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jshmem.os.NativeAccess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Names that are equal for processes which can share memory. Host names say nothing about that. Without native calls
 * or {@code /proc}, only the PEs of one JVM can.
 */
public final class NodeNames {
    private NodeNames() {}

    /** For a launcher's PEs, whose containers are made to share memory. */
    public static String ofKernel() {
        try {
            return NativeAccess.isAvailable()
                    ? Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                                    .strip()
                            + namespace("ipc")
                    : ThisJvm.NAME;
        } catch (IOException noProc) {
            return ThisJvm.NAME;
        }
    }

    /** For PEs that may be in any containers, of any users. Where it is equal, they can open each other's memfds. */
    public static String ofContainer() {
        if (!NativeAccess.isAvailable()) {
            return ThisJvm.NAME;
        }
        try {
            StringBuilder name =
                    new StringBuilder(ofKernel()).append(namespace("pid")).append(namespace("user"));
            for (String line : Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1)) {
                if (line.startsWith("Uid:") || line.startsWith("Gid:") || line.startsWith("CapPrm:")) {
                    name.append(line);
                }
            }
            return name.toString();
        } catch (IOException noProc) {
            return ThisJvm.NAME;
        }
    }

    private static String namespace(String kind) throws IOException {
        return Files.readSymbolicLink(Path.of("/proc/self/ns", kind)).toString();
    }

    /** Made on first use, since secure random numbers take long to start. */
    private static final class ThisJvm {
        static final String NAME = UUID.randomUUID().toString();
    }
}
