package io.jshmem.it.matrix;

import com.sun.management.OperatingSystemMXBean;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Needs;
import io.jshmem.testing.Thoroughness;
import java.lang.management.ManagementFactory;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The columns that need no native library. */
@Tag("slow")
class MatrixTest {
    /** These jobs are over before the optimising compiler would pay for itself. */
    private static final String QUICK_JIT = "-XX:TieredStopAtLevel=1";

    private static final String LIGHT_COLLECTIVES = "^CollectiveCases.(?!.*[lL]arge)|sumsOfManyLengths|syncWaits";

    @TestFactory
    Stream<DynamicNode> threads() {
        return Thoroughness.sizes(IntStream.of(1, 4), 2, 3, 7)
                .mapToObj(pes -> Column.threads(pes).routes("sm").jvm(QUICK_JIT).tests());
    }

    @TestFactory
    Stream<DynamicNode> processes() {
        return Thoroughness.sizes(IntStream.of(2), 1, 3, 4, 7)
                .mapToObj(
                        pes -> Column.processes(pes).routes("sm").jvm(QUICK_JIT).tests());
    }

    @TestFactory
    DynamicNode aHeapThatGrowsWithLazyKeys() {
        return Column.processes(3)
                .set("memheap.size", "4K")
                .set("memheap.key-exchange", "lazy")
                .set("memheap.max-size", CappedHeapCases.MAX_SIZE)
                .also(CappedHeapCases.class)
                .jvm(QUICK_JIT)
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

    /** With no messenger either, so the requests travel over shelves. */
    @TestFactory
    DynamicNode windowsThatTheTransportCannotRegister() {
        return simulated(3, 2)
                .set("spml", "sm,minimal")
                .jvm("-Dminimal.refuses-windows=true")
                .only(WindowCases.class)
                .tests();
    }

    @TestFactory
    Stream<DynamicNode> longRunsOfTheModels() {
        return IntStream.of(2, 9)
                .mapToObj(pes -> Column.threads(pes)
                        .jvm("-Dmatrix.large=true", "-Dmatrix.drains=200")
                        .only(CollectiveModelCases.class, MailCases.class)
                        .tests());
    }

    @TestFactory
    DynamicNode eightPesUnderStress() {
        return Column.threads(8).only(StressCases.class).tests();
    }

    @TestFactory
    DynamicNode threadsThatRaceWithTheEndOfMemory() {
        return Column.processes(2).only(RaceCases.class).tests();
    }

    @TestFactory
    DynamicNode gibibytesWithNoSettingChanged() {
        var machine = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Needs.that(machine.getTotalMemorySize() >= 12L << 30, "12 GiB of memory");
        return Column.processes(2).only(HugeCases.class).tests();
    }

    @TestFactory
    @Tag("full")
    Stream<DynamicNode> manyPes() {
        return Stream.of(Column.processes(32), Column.threads(256))
                .map(column -> column.matching(LIGHT_COLLECTIVES).jvm(QUICK_JIT).tests());
    }

    private static Column simulated(int pes, int nodes) {
        return Column.threads(pes)
                .classPath(Checkout.root().resolve("integration-tests/src/test/resources/minimal"))
                .set("bootstrap.threads.nodes", nodes)
                .jvm(QUICK_JIT);
    }
}
