package io.jshmem.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Command.Result;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The signals that a scheduler or a terminal sends, and the status that it gets back. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class SchedulerTest {
    @TempDir
    Path folder;

    @Test
    void aWarningReachesEveryPeAndEndsNothing() throws IOException {
        try (RunningJob job = new RunningJob(folder, 2, Everyday.MAIN, "warning")) {
            signalWhenReady(job, "USR1");

            assertThat(job.cleanResult().succeeded().out().lines().filter("warned"::equals))
                    .hasSize(2);
        }
    }

    @Test
    void shutdownHooksHaveTheGracePeriodAlsoAfterASecondSigterm() throws IOException {
        try (RunningJob job = hooks(2500)) {
            signalWhenReady(job, "TERM");
            job.awaitOutput("PE 1 saves");
            RunningJob.signal("TERM", job.launcherPid());

            Result result = job.cleanResult();
            assertThat(result.out().lines().filter("saved"::equals)).hasSize(2);
            assertThat(result.err()).isEmpty();
            assertThat(result.status()).isEqualTo(143);
        }
    }

    @Test
    void aSecondCtrlCEndsTheJobAtOnce() throws IOException {
        try (RunningJob job = hooks(100_000)) {
            signalWhenReady(job, "INT");
            job.awaitOutput("Press Ctrl-C again");
            RunningJob.signal("INT", job.launcherPid());

            Result result = job.cleanResult();
            assertThat(result.out()).doesNotContain("saved");
            assertThat(result.status()).isEqualTo(130);
        }
    }

    @ParameterizedTest
    @CsvSource({"run, 256, 255", "run, -512, 255", "run, 259, 3", "exec, 256, 255"})
    void aStatusOfFailureNeverReadsAsSuccess(String command, int given, int seen) {
        Result job = Jshmem.command(command, "-cp", Scenes.classes(), Everyday.MAIN, "exit", given)
                .run();

        assertThat(job.status()).as("%s", job).isEqualTo(seen);
    }

    private RunningJob hooks(int millis) throws IOException {
        return new RunningJob(folder, 2, "--mca", "runtime.grace-period", "5m", Everyday.MAIN, "hook", millis);
    }

    private static void signalWhenReady(RunningJob job, String signal) {
        job.awaitOutput("PE 0 is ready");
        job.awaitOutput("PE 1 is ready");
        RunningJob.signal(signal, job.launcherPid());
    }
}
