package io.jshmem.it.ucx;

import com.sun.management.OperatingSystemMXBean;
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

/** The matrix on the real libucp. Each column also changes a setting or two, since every job costs seconds. */
@Tag("slow")
@Isolated
class UcxMatrixTest {
    @TestFactory
    DynamicNode twoPesAsUsersRunThem() {
        return UcxJobs.onLoopback(Column.processes(2).asUsersRunIt()).tests();
    }

    /** Without the stream's order, fences and small writes go as they do on an RDMA network. */
    @TestFactory
    DynamicNode threePesOnAHeapThatUcxAllocatesAndThatGrowsWithLazyKeys() {
        return UcxJobs.onLoopback(Column.processes(3).transportOnly())
                .set("sshmem", "ucx")
                .set("memheap.size", "4K")
                .set("memheap.key-exchange", "lazy")
                .set("spml.ucx.stream-order", false)
                .tests();
    }

    @TestFactory
    @Tag("full")
    Stream<DynamicNode> oneAndSevenPesAsThreads() {
        return Stream.of(1, 7)
                .map(pes -> UcxJobs.onLoopback(Column.threads(pes)).tests());
    }

    @TestFactory
    DynamicNode fourPesOnTwoHosts() {
        return UcxJobs.withUcx(Column.launchedBy(4, UcxJobs.twoHosts(4)))
                .also(MixedCases.class)
                .matching("^(Atomic|Collective|Mixed|Route)Cases")
                .set("memheap.size", "64K")
                .set("memheap.key-exchange", "lazy")
                .set("spml.ucx.heap-reg-nb", true)
                .routes(2, "sm", "ucx")
                .tests();
    }

    @TestFactory
    @Tag("full")
    DynamicNode everyCaseOnTwoHosts() {
        return UcxJobs.withUcx(Column.launchedBy(4, UcxJobs.twoHosts(4)))
                .routes(2, "sm", "ucx")
                .tests();
    }

    /** The mode that would use a card's atomics, so that UCX carries those of neighbours too. */
    @TestFactory
    DynamicNode atomicsThatAreNotCoherentWithTheCpu() {
        return UcxJobs.withUcx(Column.threads(4))
                .under(UcxJobs.loopback(), "env", "UCX_ATOMIC_MODE=guess")
                .set("bootstrap.threads.nodes", 2)
                .set("spml.ucx.stream-order", false)
                .also(MixedCases.class)
                .routes(2, "sm", "ucx")
                .matching("^(Atomic|Lock|Wait|Window|RandomProgram|Mixed|Route)Cases")
                .tests();
    }

    @TestFactory
    @Tag("full")
    DynamicNode aWindowOfGibibytesBetweenTwoHosts() {
        var machine = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Needs.that(machine.getTotalMemorySize() >= 12L << 30, "12 GiB of memory");
        return UcxJobs.withUcx(Column.launchedBy(2, UcxJobs.twoHosts(2)))
                .only(HugeCases.class)
                .matching("Window")
                .tests();
    }

    @TestFactory
    DynamicNode progressBoundsAndFilesThatWereCut() {
        return UcxJobs.onLoopback(Column.processes(2).only(ProgressCases.class, CutFileCases.class))
                .without("afterTheJit")
                .jvm("-Xmx64m")
                .tests();
    }
}
