package io.jshmem.it.join;

import io.jshmem.it.matrix.Column;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Needs;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Isolated;

/** The matrix on joined PEs, and as on a laptop. */
@Tag("slow")
@Isolated
class JoinedMatrixTest {
    private static Column onALaptop(Column column, String system) {
        return column.withoutNativeAccess()
                .jvm("-Dos.name=" + system)
                .without("anArenaCannotBeClosedUntilFree")
                .also(LaptopCases.class)
                .within(withoutProcOrShm());
    }

    private static String loopback() {
        Needs.namespaces();
        return Checkout.tool("loopback-only");
    }

    /** The java command finds its libraries through /proc, and so must be told where they are. */
    private static List<Object> withoutProcOrShm() {
        String hide = "mount -t tmpfs none /proc && mount -t tmpfs -o ro none /dev/shm && exec \"$@\"";
        return List.of(
                List.of("unshare", "--mount", "sh", "-c", hide, "sh"),
                List.of("env", "LD_LIBRARY_PATH=" + System.getProperty("java.home") + "/lib"));
    }

    @TestFactory
    DynamicNode joinedProcessesOfOneHostShareMemory() {
        return Column.joined(3).transportOnly().routes("sm").tests();
    }

    @TestFactory
    DynamicNode threadsOnALaptop() {
        return onALaptop(Column.threads(3).under(loopback()), "Mac OS X")
                .routes("sm")
                .tests();
    }

    @TestFactory
    DynamicNode joinedProcessesOnALaptop() {
        return onALaptop(Column.joined(2), "Windows 11").routes(2, "sm", "tcp").tests();
    }
}
