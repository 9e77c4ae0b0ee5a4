package io.jshmem.spml.ofi;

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

/** The conformance kit, in a JVM that sees no network but loopback. {@code -Dofi.library=PATH} names another build. */
@Tag("slow")
class OfiKitTest {
    private static final String LIBRARY = System.getProperty("ofi.library", "libfabric.so.1");

    @TestFactory
    Stream<DynamicTest> transport() {
        Needs.file("/usr/include/rdma/fabric.h", "libfabric-dev");
        Needs.namespaces();
        return ChildSuite.results(Command.of(
                Checkout.tool("loopback-only"),
                ChildSuite.java(Rules.class, "-Dofi.library=" + LIBRARY, "-XX:TieredStopAtLevel=1")));
    }

    static class Rules extends SpmlSuite {
        @Override
        protected SpmlComponent component() {
            return new OfiComponent();
        }

        @Override
        protected int nodeOf(int pe) {
            return pe;
        }

        /** Without short messages, puts, gets and fences go as they do on a card. */
        @Override
        protected List<Map<String, String>> settings() {
            return Stream.of("yes", "no")
                    .map(on -> Map.of(
                            "spml.ofi.library", LIBRARY, "spml.ofi.provider", "tcp", "spml.ofi.short-messages", on))
                    .toList();
        }
    }
}
