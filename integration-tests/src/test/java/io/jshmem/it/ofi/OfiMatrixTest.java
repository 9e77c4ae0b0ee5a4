package io.jshmem.it.ofi;

import io.jshmem.it.matrix.Column;
import io.jshmem.it.network.MixedCases;
import io.jshmem.it.network.ProgressCases;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Isolated;

/** The matrix on the real libfabric. Each column also changes a setting or two, since every job costs seconds. */
@Tag("slow")
@Isolated
class OfiMatrixTest {
    @TestFactory
    DynamicNode twoPesAsUsersRunThem() {
        return OfiJobs.onLoopback(Column.processes(2).asUsersRunIt()).tests();
    }

    /** Without short messages, puts, gets and fences go as they do on a card. */
    @TestFactory
    DynamicNode threePesAsOnACardWithAHeapThatGrows() {
        return OfiJobs.onLoopback(Column.processes(3).transportOnly())
                .set("memheap.size", "4K")
                .set("spml.ofi.short-messages", false)
                .tests();
    }

    @TestFactory
    DynamicNode fourPesOnTwoHosts() {
        return OfiJobs.onTwoHosts(4)
                .matching("^(Atomic|Mixed|Route)Cases")
                .set("memheap.size", "64K")
                .also(MixedCases.class)
                .routes(2, "sm", "ofi")
                .tests();
    }

    @TestFactory
    DynamicNode progressBounds() {
        return OfiJobs.onLoopback(Column.processes(2).only(ProgressCases.class))
                .jvm("-Xmx64m")
                .tests();
    }
}
