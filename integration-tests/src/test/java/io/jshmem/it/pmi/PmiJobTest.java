package io.jshmem.it.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs that end well. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class PmiJobTest {
    @ParameterizedTest
    @EnumSource
    @Tag("full")
    void plainJavaRunsEveryExampleInTurn(Starter starter) {
        Command.Result result = starter.run(2, Checkout.java(AllExamples.class)).succeeded();

        assertThat(result.out()).contains("Hello from PE 0 of 2", "Hello from PE 1 of 2");
        assertThat(result.out().lines().filter(line -> line.startsWith("Verified")))
                .hasSize(AllExamples.COMMANDS.size() - 1);
        assertThat(result.err()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void execRunsASourceFile(Starter starter) {
        Command.Result result = starter.run(
                        2,
                        Jshmem.script(),
                        "exec",
                        Jshmem.QUICK,
                        Checkout.root().resolve("examples/Gups.java"),
                        12)
                .succeeded();

        assertThat(result.out()).contains("on 2 PEs").containsOnlyOnce("Verified");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void compiledNullChecksOnlyThrowWithPmixLoaded() {
        Command.Result result = Starter.MPIRUN
                .run(1, Checkout.java(NullChecks.class, "-Xbatch", "-Xmx32m"))
                .succeeded();

        assertThat(result.out()).isEqualTo("libpmix loaded: true, caught: " + NullChecks.NULLS + "\n");
    }

    @Test
    void eachWaitingPePrintsItsRow() {
        Command.Result result = Starter.MPIRUN
                .run(
                        3,
                        Checkout.java(Scenarios.class, Checkout.QUICK_JIT, "-Djshmem.runtime.hang-report=300ms"),
                        "late")
                .succeeded();

        for (int pe : new int[] {0, 2}) {
            assertThat(result.err())
                    .containsPattern("jshmem: PE " + pe + " waits for .*barrierAll.*Scenarios.java:\\d+");
        }
    }
}
