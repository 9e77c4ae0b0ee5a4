package io.jshmem.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.launch.Mishap.Fault;
import io.jshmem.it.launch.Mishap.Place;
import io.jshmem.testing.Command.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class FailingPeTest {
    /** So long that, however busy the machine, the PEs end by themselves. */
    private static final String PATIENT = "-J-Djshmem.runtime.grace-period=100s";

    @TempDir
    Path folder;

    static Stream<Arguments> mishaps() {
        return Stream.of(Fault.values())
                .flatMap(fault -> Stream.of(Place.values()).map(place -> Arguments.of(fault, place)));
    }

    /** Each fault once, and each place once. */
    @SuppressWarnings("EnumOrdinal") // Any pairing will do.
    static Stream<Arguments> someMishaps() {
        return Stream.of(Fault.values())
                .map(fault -> Arguments.of(fault, Place.values()[(fault.ordinal() + 2) % Place.values().length]));
    }

    @ParameterizedTest(name = "a PE {0} in {1}")
    @MethodSource("mishaps")
    @Tag("full")
    void everyFaultInEveryPlace(Fault fault, Place place) throws IOException {
        peersHearOfItAndTheCauseIsToldOnce(fault, place);
    }

    @ParameterizedTest(name = "a PE {0} in {1}")
    @MethodSource("someMishaps")
    void peersHearOfItAndTheCauseIsToldOnce(Fault fault, Place place) throws IOException {
        Result job = run(2, PATIENT, "-J-Xmx24m", Mishap.class.getName(), fault, place);

        String reason = switch (fault) {
            case THROWS -> "java.io.IOException: the victim's own mistake";
            case EXITS -> "exited with status 3";
            case RUNS_OUT_OF_HEAP -> "java.lang.OutOfMemoryError: Java heap space";
            case RETURNS ->
                place == Place.START_UP ? "ended without joining the job" : "ended without calling shutdown()";
            case IS_KILLED -> "killed by signal 9 (SIGKILL)";
        };
        String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        assertThat(job.err().lines().filter(line -> !line.startsWith("\t")))
                .as("%s", job)
                .containsExactly("jshmem: PE 1 on " + host + " failed: " + reason);
        assertThat(job.out()).as("%s", job).contains("PE 0 saw the failure of PE 1");
        assertThat(job.status()).isEqualTo(fault == Fault.EXITS ? 3 : fault == Fault.IS_KILLED ? 137 : 1);
    }

    @Test
    void oneTraceIsPrintedWhenAllThrow() throws IOException {
        Result job = run(3, PATIENT, Scenes.MAIN, "all-throw");

        assertThat(job.err()).containsOnlyOnce("everybody's mistake").containsOnlyOnce("Scenes.main(");
        assertThat(job.status()).isEqualTo(1);
    }

    @Test
    void aBadSettingIsToldOnceWithoutATrace() throws IOException {
        Result job = run(3, Scenes.MAIN, "bad-setting");

        assertThat(job.err()).containsOnlyOnce("memheap.size").hasLineCount(1);
        assertThat(job.status()).isEqualTo(2);
    }

    @Test
    void survivorsGetTheGracePeriodAndNoMore() throws IOException {
        Result job = run(3, "--mca", "runtime_grace_period", "3s", Scenes.MAIN, "grace");

        assertThat(folder.resolve("checkpoint")).as("%s", job).hasContent("PE 1 failed");
        assertThat(job.err()).contains("PE 1 on ", "exited with status 5").hasLineCount(1);
        assertThat(job.status()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7})
    void globalExitEndsPeersThatWaitOrComputeAndFlushesThem(int status) throws IOException {
        Result job = run(3, PATIENT, Scenes.MAIN, "global-exit", status);

        assertThat(job.out().lines()).as("%s", job).contains("a", "b", "c");
        assertThat(job.err()).isEqualTo(status == 0 ? "" : "jshmem: PE 0 called globalExit(7)\n");
        assertThat(job.status()).isEqualTo(status);
    }

    @Test
    void aPeThatNeverJoinsIsNamed() throws IOException {
        Result job = run(2, "--mca", "runtime_startup_timeout", "300ms", Scenes.MAIN, "late", 150_000);

        assertThat(job.err())
                .contains("PE 1 did not join the job within 0.3 s", "runtime.startup-timeout")
                .hasLineCount(1);
        assertThat(job.status()).isEqualTo(1);
    }

    private Result run(int pes, Object... words) throws IOException {
        try (RunningJob job = new RunningJob(folder, pes, words)) {
            return job.cleanResult();
        }
    }
}
