package io.jshmem.it.ucx;

import io.jshmem.it.matrix.BatchCountCases;
import io.jshmem.it.matrix.BatchingCases;
import io.jshmem.it.matrix.CollectiveModelCases;
import io.jshmem.it.matrix.Column;
import io.jshmem.it.matrix.MailCases;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Isolated;

/** Longer runs of the seeded models, where messengers carry batches, mail and ballots. */
@Tag("slow")
@Isolated
class UcxModelTest {
    /** Threads spread unevenly over nodes: 5 over 2, 7 over 3, and so on. */
    @TestFactory
    Stream<DynamicNode> collectivesOnUnevenNodes() {
        return onShapes(new int[][] {{5, 2}, {6, 5}});
    }

    @TestFactory
    @Tag("full")
    Stream<DynamicNode> collectivesOnMoreShapes() {
        return onShapes(new int[][] {{2, 2}, {3, 3}, {8, 3}, {9, 7}});
    }

    private static Stream<DynamicNode> onShapes(int[][] pesAndNodes) {
        return Arrays.stream(pesAndNodes)
                .map(shape -> UcxJobs.withUcx(Column.threads(shape[0]))
                        .under(UcxJobs.loopback())
                        .set("bootstrap.threads.nodes", shape[1])
                        .jvm("-Dmatrix.large=" + (shape[0] % 4 == 1))
                        .only(CollectiveModelCases.class)
                        .tests());
    }

    @TestFactory
    @Tag("full")
    DynamicNode batchesAndDrainsOnTwoHosts() {
        return UcxJobs.withUcx(Column.launchedBy(3, UcxJobs.twoHosts(3)))
                .jvm("-Dmatrix.phases=150", "-Dmatrix.drains=100")
                .only(BatchingCases.class, BatchCountCases.class, MailCases.class)
                .tests();
    }

    @TestFactory
    DynamicNode withBatchingOff() {
        return UcxJobs.onLoopback(Column.threads(2).only(BatchingCases.class, BatchCountCases.class))
                .set("runtime.batching", "off")
                .jvm("-Dmatrix.unbatched=true")
                .tests();
    }
}
