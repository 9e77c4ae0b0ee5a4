package io.jshmem.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.testing.Command.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class HangTest {
    @TempDir
    Path folder;

    @Test
    void whenAllPesWaitOneTableSaysForWhatAndWhere() throws IOException {
        try (RunningJob job = new RunningJob(folder, 4, "--mca", "runtime_hang_report", "1s", Scenes.MAIN, "hang")) {
            job.awaitOutput("waits for");
            RunningJob.signal("TERM", job.launcherPid());

            Result result = job.cleanResult();
            List<String> table = result.err().lines().toList();
            assertThat(table).as("%s", result).hasSize(5);
            assertThat(table.get(0)).contains("every PE has waited", "runtime.hang-report");
            assertThat(table.get(1)).isEqualTo("  PE   waits for");
            assertThat(table.get(2)).startsWith("  0 ").contains("5", "42", "41");
            assertThat(table.get(3)).startsWith("  1 ").contains("lock", "PE 0");
            assertThat(table.get(4)).startsWith("  2-3 ").contains("barrierAll", "world");
            assertThat(table.subList(2, 5)).allMatch(row -> row.matches(".* at Scenes\\.java:\\d+"));
            assertThat(result.status()).as("the job ran on until the signal").isEqualTo(143);
        }
    }

    @Test
    void aStoppedPeIsNamedAndTheJobGoesOnWithIt() throws IOException {
        try (RunningJob job =
                new RunningJob(folder, 2, "--mca", "runtime.hang-report", "1s", Everyday.MAIN, "stopped")) {
            job.awaitOutput("may be stopped");
            RunningJob.signal("CONT", job.pidOf(1));

            assertThat(job.cleanResult().succeeded().err())
                    .contains("runtime.hang-report, or does not answer\n", "\n  0   barrierAll()")
                    .containsOnlyOnce("\n  1   unknown: it does not answer, and may be stopped\n");
        }
    }

    @Test
    void soIsOneThatHoldsUpTheStart() throws IOException {
        try (RunningJob job =
                new RunningJob(folder, 2, "--mca", "runtime.hang-report", "1s", Scenes.MAIN, "late", 100_000)) {
            RunningJob.signal("STOP", job.pidOf(1));
            job.awaitOutput("may be stopped");
            RunningJob.signal("TERM", job.launcherPid());

            assertThat(job.cleanResult().err())
                    .contains("\n  0   the other PEs, to start up or shut down\n  1   unknown: it does not answer");
        }
    }

    @Test
    void aPeThatComputesIsNoHangAndATimeoutShowsIt() throws IOException {
        try (RunningJob job = new RunningJob(
                folder, 2, "--timeout", "5s", "--mca", "runtime_hang_report", "200ms", Scenes.MAIN, "pause")) {
            Result result = job.cleanResult();

            List<String> table = result.err().lines().toList();
            assertThat(table).as("%s", result).hasSize(4);
            assertThat(table.get(0)).isEqualTo("jshmem: the job ran into its --timeout of 5 s");
            assertThat(table.get(2)).isEqualTo("  0   nothing: it is outside the library");
            assertThat(table.get(3)).matches("  1   .*allocateLongs.* at Scenes\\.java:\\d+");
            assertThat(result.status()).isEqualTo(124);
        }
    }
}
