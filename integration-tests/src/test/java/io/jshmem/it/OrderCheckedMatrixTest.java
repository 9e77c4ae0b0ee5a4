package io.jshmem.it;

import io.jshmem.it.matrix.Column;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Correct programs stay correct under the order check. */
@Tag("slow")
class OrderCheckedMatrixTest {
    @TestFactory
    DynamicNode everyCase() {
        return Column.processes(3)
                .set("runtime.check-ordering", 7)
                .jvm("-XX:TieredStopAtLevel=1")
                .tests();
    }
}
