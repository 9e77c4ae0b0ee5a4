package io.jshmem.mtl.psm;

import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.tck.SpmlSuite;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.ChildSuite;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The conformance kit. Its PEs are threads, so their messages go through PSM2's device self. */
@Tag("slow")
class PsmKitTest {
    @TestFactory
    Stream<DynamicTest> kit() {
        Needs.file("/usr/include/psm2.h", "libpsm2-dev");
        Needs.namespaces();
        return ChildSuite.results(
                Command.of(Checkout.tool("with-psm2"), ChildSuite.java(Rules.class, Checkout.QUICK_JIT)));
    }

    static class Rules extends SpmlSuite {
        @Override
        protected SpmlComponent component() {
            return new PsmComponent();
        }

        @Override
        protected List<Map<String, String>> settings() {
            return List.of(Map.of(), Map.of("spml.psm.computed-keys", "false", "spml.psm.long-min", "100"));
        }
    }
}
