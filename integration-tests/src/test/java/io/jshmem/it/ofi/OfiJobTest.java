package io.jshmem.it.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.network.Leaving;
import io.jshmem.it.network.NullDereferences;
import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Command;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How jobs on libfabric start and end. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class OfiJobTest {
    /** A JVM that crashes writes its report here. */
    @TempDir
    Path folder;

    @Test
    void nullChecksStayTheJvmsAndAGoodJobPrintsNothing() {
        Command.Result result =
                OfiJobs.runOnLoopback(2, NullDereferences.class).in(folder).run();
        assertThat(result.succeeded().out()).isEqualTo("20000 exceptions\n".repeat(2));
        assertThat(result.err()).isEmpty();
    }

    @Test
    @Tag("full")
    void aPeThrowsWhileTheOthersSendToIt() {
        aPeLeavesWhileTheOthersSendToIt("throw", 1, "on purpose");
    }

    @ParameterizedTest
    @CsvSource({"kill, 137, PE 1", "exit, 7, ''"})
    void aPeLeavesWhileTheOthersSendToIt(String how, int status, String reported) {
        Command.Result result =
                OfiJobs.runOnLoopback(3, Leaving.class).with(how).in(folder).run();
        assertThat(result.status()).as(result.toString()).isEqualTo(status);
        assertThat(result.err()).contains(reported);
        assertThat(result.out()).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aKilledPeEndsAJobOnTwoHosts() {
        Command.Result result =
                OfiJobs.runOnTwoHosts(2, Leaving.class).with("kill").in(folder).run();
        assertThat(result.status()).as(result.toString()).isNotZero();
        assertThat(result.out() + result.err()).containsAnyOf("signal 9", "PE 1");
        assertThat(folder).isEmptyDirectory();
    }

    /** Each host's loopback leads to itself. */
    @Test
    void aPeerThatCannotBeReachedEndsTheJobWithTheSettingToCheck() {
        Command.Result result = OfiJobs.runOnTwoHosts(
                        2,
                        NullDereferences.class,
                        "--mca",
                        "spml.ofi.domain",
                        "lo",
                        "--mca",
                        "spml.ofi.connect-timeout",
                        "1s")
                .in(folder)
                .run();
        assertThat(result.status()).as(result.toString()).isNotZero();
        assertThat(result.err()).contains("spml.ofi.domain");
    }

    @ParameterizedTest
    @CsvSource({"provider, efa, has no provider efa", "domain, eth9, one of [lo]"})
    void whatIsNotThereIsAConfigurationError(String key, String value, String advice) {
        Command.Result result = OfiJobs.runOnLoopback(1, Leaving.class, "--mca", "spml.ofi." + key, value)
                .run();
        assertThat(result.status()).as(result.toString()).isEqualTo(2);
        assertThat(result.err()).contains(advice);
    }

    @Test
    void infoSaysWhyItIsNotChosenOrWhatItWouldUse() {
        Command info = Command.of(OfiJobs.loopback(), Jshmem.script(), "info");
        assertThat(info.run().succeeded().out()).contains("no EFA or Slingshot card");
        assertThat(Command.of(OfiJobs.loopback(), Jshmem.script(), "info", "--mca", "spml.ofi.provider", "tcp")
                        .with("--mca", "spml.ofi.library", OfiJobs.LIBRARY)
                        .run()
                        .succeeded()
                        .out())
                .contains("provider tcp");
    }
}
