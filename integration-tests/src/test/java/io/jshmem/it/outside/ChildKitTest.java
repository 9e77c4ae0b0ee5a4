package io.jshmem.it.outside;

import io.jshmem.it.outside.socket.SocketComponent;
import io.jshmem.it.support.Jshmem;
import io.jshmem.runtime.local.LocalComponent;
import io.jshmem.spi.bootstrap.BootstrapComponent;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.tck.BootstrapSuite;
import io.jshmem.tck.SpmlSuite;
import io.jshmem.testing.ChildSuite;
import io.jshmem.testing.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The suites that need the launcher, or a class path of their own. */
@Tag("slow")
class ChildKitTest {
    private static final int PES = 2;

    static class LocalRules extends BootstrapSuite {
        @Override
        protected BootstrapComponent component() {
            return new LocalComponent();
        }

        @Override
        protected List<Integer> peCounts() {
            return List.of(PES);
        }
    }

    static class SocketRules extends SpmlSuite {
        @Override
        protected SpmlComponent component() {
            return new SocketComponent();
        }

        @Override
        protected List<Map<String, String>> settings() {
            return List.of(Map.of("sshmem", "none", "smsc", "none"));
        }
    }

    @TestFactory
    Stream<DynamicTest> theBootstrapLocal() {
        return ChildSuite.results(Jshmem.run(PES, ChildSuite.class).with(LocalRules.class.getName()));
    }

    @TestFactory
    Stream<DynamicTest> theTransportOfTheManual() {
        List<String> java = new ArrayList<>(ChildSuite.java(SocketRules.class, "-XX:TieredStopAtLevel=1"));
        java.set(java.indexOf("-cp") + 1, Jshmem.classPath() + ":" + Workshop.RESOURCES.resolve("socket"));
        return ChildSuite.results(Command.of(java));
    }
}
