package io.jshmem.spml.ucx;

import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.sshmem.SshmemComponent;
import io.jshmem.tck.SpmlSuite;
import io.jshmem.tck.SshmemSuite;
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

/** The conformance kit, in a JVM that sees no network but loopback. {@code -Ducx.library=PATH} names another build. */
@Tag("slow")
class UcxKitTest {
    private static final String DEBIAN = "libucp.so.0";
    private static final String LIBRARY = System.getProperty("ucx.library", DEBIAN);

    @TestFactory
    Stream<DynamicTest> transport() {
        return run(TransportRules.class);
    }

    @TestFactory
    Stream<DynamicTest> memory() {
        return run(MemoryRules.class);
    }

    @TestFactory
    Stream<DynamicTest> lostPeers() {
        // From 1.16 on, UCX would reach a peer in the same process through its memory, which outlasts the connection.
        return run(LostPeerRules.class, "UCX_TLS=tcp");
    }

    private static Stream<DynamicTest> run(Class<?> rules, String... variables) {
        if (LIBRARY.equals(DEBIAN)) {
            Needs.file("/usr/include/ucp/api/ucp.h", "libucx-dev");
        }
        Needs.namespaces();
        return ChildSuite.results(Command.of(
                Checkout.tool("loopback-only"),
                "env",
                List.of(variables),
                ChildSuite.java(rules, "-Ducx.library=" + LIBRARY, "-XX:TieredStopAtLevel=1")));
    }

    static class TransportRules extends SpmlSuite {
        @Override
        protected SpmlComponent component() {
            return new UcxComponent();
        }

        @Override
        protected int nodeOf(int pe) {
            return pe;
        }

        @Override
        protected List<Map<String, String>> settings() {
            return List.of(
                    Map.of("spml", "ucx", "spml.ucx.library", LIBRARY),
                    Map.of(
                            "spml",
                            "ucx",
                            "spml.ucx.library",
                            LIBRARY,
                            "spml.ucx.stream-order",
                            "no",
                            "spml.ucx.heap-reg-nb",
                            "yes"));
        }
    }

    static class MemoryRules extends SshmemSuite {
        @Override
        protected SshmemComponent component() {
            return new UcxMemoryComponent();
        }

        @Override
        protected List<Map<String, String>> settings() {
            return List.of(Map.of("spml.ucx.library", LIBRARY));
        }
    }
}
