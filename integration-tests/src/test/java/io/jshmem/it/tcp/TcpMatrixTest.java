package io.jshmem.it.tcp;

import com.sun.management.OperatingSystemMXBean;
import io.jshmem.it.matrix.BacklogCases;
import io.jshmem.it.matrix.BatchCountCases;
import io.jshmem.it.matrix.CollectiveModelCases;
import io.jshmem.it.matrix.Column;
import io.jshmem.it.matrix.HugeCases;
import io.jshmem.it.memory.CutFileCases;
import io.jshmem.it.network.MixedCases;
import io.jshmem.it.network.ProgressCases;
import io.jshmem.testing.Needs;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Isolated;

/** The matrix on tcp. Between hosts no column names it, as it is the default there. */
@Tag("slow")
@Isolated
class TcpMatrixTest {
    private static Column onLoopback(Column column) {
        return column.under(TcpJobs.loopback()).set("spml", "tcp").routes("tcp");
    }

    @TestFactory
    DynamicNode twoHostsWithNoNativeNetworkLibraryAsUsersRunThem() {
        return Column.launchedBy(2, TcpJobs.twoHosts(2))
                .asUsersRunIt()
                .set("spml.ucx.library", "/nowhere/libucp.so.0")
                .set("spml.ofi.library", "/nowhere/libfabric.so.1")
                .set("spml.psm.library", "/nowhere/libpsm2.so.2")
                .routes(2, "sm", "tcp")
                .tests();
    }

    @TestFactory
    DynamicNode fourPesOnTwoHostsWithAHeapThatGrows() {
        return Column.launchedBy(4, TcpJobs.twoHosts(4))
                .dataPathOnly()
                .set("memheap.size", "64K")
                .set("memheap.key-exchange", "lazy")
                .also(MixedCases.class, BatchCountCases.class)
                .routes(2, "sm", "tcp")
                .tests();
    }

    @TestFactory
    DynamicNode mailFarBeyondTheBacklogOnTwoHosts() {
        return Column.launchedBy(2, TcpJobs.twoHosts(2))
                .set("runtime.mailbox.max-backlog", BacklogCases.BACKLOG)
                .only(BacklogCases.class)
                .tests();
    }

    @TestFactory
    DynamicNode progressBoundsAndFilesThatWereCut() {
        return onLoopback(Column.processes(2).only(ProgressCases.class, CutFileCases.class))
                .without("afterTheJit")
                .jvm("-Xmx64m")
                .tests();
    }

    @TestFactory
    @Tag("full")
    Stream<DynamicNode> oneAndSevenPesAsThreads() {
        return Stream.of(1, 7).map(pes -> onLoopback(Column.threads(pes)).tests());
    }

    @TestFactory
    @Tag("full")
    DynamicNode collectivesOnUnevenNodes() {
        return Column.threads(8)
                .under(TcpJobs.loopback())
                .set("bootstrap.threads.nodes", 3)
                .jvm("-Dmatrix.large=true")
                .only(CollectiveModelCases.class)
                .tests();
    }

    @TestFactory
    @Tag("full")
    DynamicNode aWindowOfGibibytesBetweenTwoHosts() {
        var machine = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Needs.that(machine.getTotalMemorySize() >= 12L << 30, "12 GiB of memory");
        return Column.launchedBy(2, TcpJobs.twoHosts(2))
                .only(HugeCases.class)
                .matching("Window")
                .tests();
    }
}
