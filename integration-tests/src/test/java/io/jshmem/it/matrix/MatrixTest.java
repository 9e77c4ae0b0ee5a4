package io.jshmem.it.matrix;

import com.sun.management.OperatingSystemMXBean;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Needs;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Isolated;

/** The columns that need no native library. */
@Tag("slow")
@Isolated
class MatrixTest {
    private static final String LIGHT_COLLECTIVES = "^CollectiveCases.(?!.*[lL]arge)|sumsOfManyLengths|syncWaits";

    @TestFactory
    Stream<DynamicNode> threads() {
        return Stream.of(1, 4).map(pes -> Column.threads(pes).routes("sm").tests());
    }

    @TestFactory
    DynamicNode processesAsUsersRunThem() {
        return Column.processes(2).asUsersRunIt().routes("sm").tests();
    }

    @TestFactory
    @Tag("full")
    Stream<DynamicNode> otherSizes() {
        return Stream.of(
                        Column.threads(2),
                        Column.threads(7),
                        Column.processes(1),
                        Column.processes(4),
                        Column.processes(7))
                .map(column -> column.routes("sm").tests());
    }

    @TestFactory
    DynamicNode aHeapThatGrowsWithLazyKeys() {
        return Column.processes(3)
                .set("memheap.size", "4K")
                .set("memheap.key-exchange", "lazy")
                .set("memheap.max-size", CappedHeapCases.MAX_SIZE)
                .also(CappedHeapCases.class)
                .transportOnly()
                .tests();
    }

    @TestFactory
    DynamicNode aMinimalTransportThatMapsNothing() {
        return simulated(3, 3)
                .set("spml", "minimal")
                .set("memheap.size", "4K")
                .set("memheap.key-exchange", "lazy")
                .routes(3, "minimal", "minimal")
                .tests();
    }

    @TestFactory
    DynamicNode sharedMemoryWithinNodesAndAMinimalTransportBetween() {
        return simulated(7, 3)
                .set("spml", "sm,minimal")
                .routes(3, "sm", "minimal")
                .tests();
    }

    /** With no messenger either, so the requests travel over rings. */
    @TestFactory
    DynamicNode windowsThatTheTransportCannotRegister() {
        return simulated(3, 2)
                .set("spml", "sm,minimal")
                .jvm("-Dminimal.refuses-windows=true")
                .only(WindowCases.class)
                .tests();
    }

    @TestFactory
    DynamicNode mailFarBeyondTheBacklog() {
        return Column.threads(3)
                .set("runtime.mailbox.max-backlog", BacklogCases.BACKLOG)
                .only(BacklogCases.class)
                .tests();
    }

    @TestFactory
    DynamicNode longRunsOfTheModels() {
        return longRuns(2);
    }

    @TestFactory
    @Tag("full")
    DynamicNode longRunsOnNinePes() {
        return longRuns(9);
    }

    private static DynamicNode longRuns(int pes) {
        return Column.threads(pes)
                .optimising()
                .jvm("-Dmatrix.large=true", "-Dmatrix.drains=200")
                .only(CollectiveModelCases.class, MailCases.class)
                .tests();
    }

    @TestFactory
    DynamicNode eightPesUnderStress() {
        return Column.threads(8).optimising().only(StressCases.class).tests();
    }

    @TestFactory
    DynamicNode gibibytesWithNoSettingChanged() {
        var machine = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Needs.that(machine.getTotalMemorySize() >= 12L << 30, "12 GiB of memory");
        // Huge pages for malloc spare the window most of its page faults.
        return Column.processes(2)
                .optimising()
                .under("env", "GLIBC_TUNABLES=glibc.malloc.hugetlb=1")
                .only(HugeCases.class)
                .tests();
    }

    @TestFactory
    @Tag("full")
    Stream<DynamicNode> manyPes() {
        return Stream.of(Column.processes(32), Column.threads(256))
                .map(column -> column.matching(LIGHT_COLLECTIVES).tests());
    }

    private static Column simulated(int pes, int nodes) {
        return Column.threads(pes)
                .classPath(Checkout.root().resolve("integration-tests/src/test/resources/minimal"))
                .set("bootstrap.threads.nodes", nodes);
    }
}
