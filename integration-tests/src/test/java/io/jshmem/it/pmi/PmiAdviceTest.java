package io.jshmem.it.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A PE that cannot talk to its launcher stops with advice, and never runs as a job of one. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class PmiAdviceTest {
    @Test
    void withoutLibpmix() {
        Command.Result result = Starter.MPIRUN.play("late", "-Djshmem.bootstrap.pmix.library=libabsent.so.2");

        assertRefused(result, "cannot load libabsent.so.2", "Install PMIx", "bootstrap.pmix.library");
    }

    @Test
    void whenPmixFindsNoServer() {
        Needs.program("mpirun.openmpi", "openmpi-bin");
        Needs.namespaces();
        List<String> variables = List.of("PMIX_RANK=0", "PMIX_NAMESPACE=gone");

        assertRefused(alone(Checkout.tool("loopback-only"), "env", variables), "cannot reach the launcher");
    }

    @Test
    void whenAWrapperClosedTheDescriptor() {
        assertRefused(alone("env", "PMI_FD=999", "PMI_RANK=0", "PMI_SIZE=2"), "PMI_FD=999 is not an open socket");
    }

    @Test
    void underPlainSrun() {
        assertRefused(alone("env", "SLURM_STEP_NUM_TASKS=2"), "srun --mpi=pmix");
    }

    private static Command.Result alone(Object... wrapper) {
        return Command.of(wrapper)
                .with(Checkout.java(Scenarios.class, Checkout.QUICK_JIT), "late")
                .run();
    }

    private static void assertRefused(Command.Result result, String... advice) {
        assertThat(result.status()).as(result.toString()).isNotZero();
        assertThat(result.err()).contains(advice);
    }
}
