package io.jshmem.it.ofi;

import io.jshmem.it.matrix.Column;
import io.jshmem.it.matrix.RaceCases;
import io.jshmem.it.network.MixedCases;
import io.jshmem.it.network.ProgressCases;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The matrix on the real libfabric. Each column also changes a setting or two, since every job costs seconds. */
@Tag("slow")
class OfiMatrixTest {
    @TestFactory
    DynamicNode twoPes() {
        return OfiJobs.onLoopback(Column.processes(2)).tests();
    }

    /** Without short messages, puts, gets and fences go as they do on a card. */
    @TestFactory
    DynamicNode threePesAsOnACardWithAHeapThatGrows() {
        return OfiJobs.onLoopback(Column.processes(3))
                .set("memheap.size", "4K")
                .set("spml.ofi.short-messages", false)
                .tests();
    }

    @TestFactory
    DynamicNode fourPesOnTwoHosts() {
        return OfiJobs.onTwoHosts(4)
                .set("memheap.size", "64K")
                .also(MixedCases.class)
                .routes(2, "sm", "ofi")
                .tests();
    }

    @TestFactory
    DynamicNode progressBoundsAndRaces() {
        return OfiJobs.onLoopback(Column.processes(2).only(ProgressCases.class, RaceCases.class))
                .jvm("-Xmx64m")
                .tests();
    }
}
