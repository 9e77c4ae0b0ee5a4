package io.jshmem.bootstrap.pmi;

import io.jshmem.spi.bootstrap.BootstrapComponent;
import io.jshmem.tck.BootstrapSuite;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.ChildSuite;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The conformance kit's rules, under the real launchers. */
@Tag("slow")
class PmiKitTest {
    private static final int PES = 2;

    @TestFactory
    Stream<DynamicTest> pmix() {
        Needs.program("mpirun.openmpi", "openmpi-bin");
        return under(PmixRules.class, "mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none");
    }

    @TestFactory
    Stream<DynamicTest> pmi1() {
        Needs.program("mpiexec.mpich", "mpich");
        return under(Pmi1Rules.class, "mpiexec.mpich", "-launcher", "fork");
    }

    private static Stream<DynamicTest> under(Class<?> rules, String... launcher) {
        Needs.namespaces();
        return ChildSuite.results(Command.of(Checkout.tool("loopback-only"), List.of(launcher), "-n", PES)
                .with(ChildSuite.java(rules, "-XX:TieredStopAtLevel=1")));
    }

    abstract static class Rules extends BootstrapSuite {
        @Override
        protected List<Integer> peCounts() {
            return List.of(PES);
        }
    }

    static final class PmixRules extends Rules {
        @Override
        protected BootstrapComponent component() {
            return new PmixComponent();
        }
    }

    static final class Pmi1Rules extends Rules {
        @Override
        protected BootstrapComponent component() {
            return new Pmi1Component();
        }
    }
}
