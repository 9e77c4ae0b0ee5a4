package io.jshmem.it.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs that end early. Where a PE would wait for ever, the deadline of the command is part of the test. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class PmiEndingTest {
    private static final String TOP_OF_TRACE = "at io.jshmem.it.pmi.Scenarios.misbehave";

    @Test
    void anExceptionIsPrintedOnceAndPeersHearOfIt() {
        Command.Result result =
                Starter.MPIRUN.run(2, Jshmem.exec(Scenarios.class, "--mca", "runtime.grace-period", "1s"), "throws");

        assertReportsTheException(result);
        assertThat(result.out()).isEqualTo("PE 0 saves its work, as PE 1 failed: java.io.IOException: no such mesh\n");
    }

    @ParameterizedTest
    @CsvSource({"MPIRUN, catches", "MPIEXEC, throws"})
    void anExceptionEndsTheJobWhateverMainDoesWithIt(Starter starter, String scenario) {
        assertReportsTheException(starter.play(scenario, "-Djshmem.runtime.grace-period=0"));
    }

    @ParameterizedTest
    @CsvSource({"exits, 3", "killed, 137", "returns, 1"})
    void mpirunEndsTheJobOfAPeThatLeaves(String scenario, int status) {
        assertStatus(Starter.MPIRUN.play(scenario), status);
    }

    @Test
    void mpiexecDoesNotCallItASuccessWhenAPeLeaves() {
        Command.Result result = Starter.MPIEXEC.play("returns");

        assertStatus(result, 1);
        assertThat(result.err()).containsPattern("PE 1 on \\S+ failed: it ended without calling shutdown\\(\\)");
    }

    @ParameterizedTest
    @EnumSource
    void globalExitGivesItsStatusAndFlushes(Starter starter) {
        for (int status : new int[] {0, 7}) {
            Command.Result result = starter.play("globalExit " + status);

            assertStatus(result, status);
            assertThat(result.out()).contains("buffered by PE 1").doesNotContain("not reached");
            assertThat(result.err()).doesNotContain("jshmem:");
            if (starter == Starter.MPIRUN) {
                assertThat(result.out()).contains("buffered by PE 0");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStatusOf256IsNoSuccess(Starter starter) {
        assertStatus(starter.play("globalExit 256"), 255);
    }

    @Test
    void aPeThatNeverJoinsEndsTheJob() {
        Command.Result result = Starter.MPIRUN.play("absent", "-Djshmem.runtime.startup-timeout=500ms");

        assertStatus(result, 2);
        assertThat(result.err())
                .contains("Not all 2 PEs joined the job within 0.5 s. Missing: PE 1. ", "runtime.startup-timeout");
    }

    @Test
    void aConfigurationErrorOfAllPesIsOneMessage() {
        Command.Result result = Starter.MPIRUN.play("late", "-Djshmem.sshmem.select=^mmap,ucx");

        assertStatus(result, 2);
        assertThat(result.err())
                .containsOnlyOnce("No sshmem component is usable")
                .doesNotContain("\tat ");
    }

    private static void assertReportsTheException(Command.Result result) {
        assertStatus(result, 1);
        assertThat(result.err())
                .containsPattern("jshmem: PE 1 on \\S+ failed: java.io.IOException: no such mesh")
                .containsOnlyOnce("no such mesh")
                .containsOnlyOnce(TOP_OF_TRACE);
    }

    private static void assertStatus(Command.Result result, int status) {
        assertThat(result.status()).as(result.toString()).isEqualTo(status);
    }
}
