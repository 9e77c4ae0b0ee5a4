package io.jshmem.it.psm;

import com.sun.management.OperatingSystemMXBean;
import io.jshmem.it.matrix.BatchCountCases;
import io.jshmem.it.matrix.BatchingCases;
import io.jshmem.it.matrix.Column;
import io.jshmem.it.matrix.HugeCases;
import io.jshmem.it.matrix.MailCases;
import io.jshmem.testing.Needs;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Isolated;

/** The matrix with {@code --mca spml psm}. Processes talk through PSM2's device shm, and threads through self. */
@Tag("slow")
@Isolated
class PsmMatrixTest {
    private static Column overPsm(Column column) {
        return column.set("spml", "psm").under(Psm2Jobs.withPsm2()).routes("psm");
    }

    @TestFactory
    DynamicNode twoPesAsUsersRunThem() {
        return overPsm(Column.processes(2).asUsersRunIt().also(PsmCases.class)).tests();
    }

    @TestFactory
    @Tag("full")
    Stream<DynamicNode> otherSizes() {
        return Stream.of(1, 7)
                .map(pes -> overPsm(Column.processes(pes).also(PsmCases.class)).tests());
    }

    @TestFactory
    DynamicNode exchangedKeysAndMatchedQueuesForNearlyEverything() {
        return overPsm(Column.processes(3).transportOnly())
                .set("spml.psm.computed-keys", false)
                .set("spml.psm.long-min", 100)
                .set("memheap.size", "4K")
                .set("memheap.key-exchange", "lazy")
                .tests();
    }

    @TestFactory
    @Tag("full")
    DynamicNode longRunsOfBatchesAndDrains() {
        return overPsm(Column.processes(2).only(BatchingCases.class, BatchCountCases.class, MailCases.class))
                .jvm("-Dmatrix.phases=150", "-Dmatrix.drains=100")
                .tests();
    }

    @TestFactory
    DynamicNode threads() {
        return overPsm(Column.threads(3).transportOnly()).tests();
    }

    @TestFactory
    @Tag("full")
    DynamicNode gibibytes() {
        var machine = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Needs.that(machine.getTotalMemorySize() >= 12L << 30, "12 GiB of memory");
        return overPsm(Column.processes(2).only(HugeCases.class))
                .without("ThreeGibibytes")
                .tests();
    }
}
