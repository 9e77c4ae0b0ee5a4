package io.jshmem.it;

import io.jshmem.it.matrix.Column;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Correct programs stay correct under the order check. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class OrderCheckedMatrixTest {
    @TestFactory
    DynamicNode theCasesThatMoveData() {
        return Column.processes(3)
                .matching("^(Transfer|Atomic|Wait|Context|Lock|Collective|Mail|RandomProgram)Cases")
                // Each of its turns waits for a held write.
                .without("aLockGuardsPlain")
                .set("runtime.check-ordering", 7)
                .tests();
    }

    @TestFactory
    @Tag("full")
    DynamicNode everyCase() {
        return Column.processes(4).set("runtime.check-ordering", 8).tests();
    }
}
