package io.jshmem.it.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.ConfigurationException;
import io.jshmem.Shmem;
import io.jshmem.it.network.Leaving;
import io.jshmem.it.network.NullDereferences;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How jobs on UCX start and end. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class UcxJobTest {
    /** A JVM that crashes writes its report here. */
    @TempDir
    Path folder;

    @Test
    void nullChecksStayTheJvmsEvenIfTheUserGivesUcxTheSignal() {
        Command.Result result = UcxJobs.runOnLoopback(2, NullDereferences.class, "UCX_ERROR_SIGNALS=SEGV")
                .in(folder)
                .run();
        assertThat(result.succeeded().out()).isEqualTo("20000 exceptions\n".repeat(2));
        assertThat(result.err()).isEmpty();
    }

    @Test
    @Tag("full")
    void jobsInARowEndWellAndPrintNothing() {
        Command.Result result = Command.of(UcxJobs.loopback(), Checkout.tool("ucx-jobs-in-a-row"), 3)
                .with("--mca", "spml.ucx.library", UcxJobs.LIBRARY)
                .run();
        assertThat(result.succeeded().out()).contains("3 jobs");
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
                UcxJobs.runOnLoopback(3, Leaving.class).with(how).in(folder).run();
        assertThat(result.status()).as(result.toString()).isEqualTo(status);
        assertThat(result.err()).contains(reported).doesNotContain("UCX ");
        assertThat(result.out()).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aKilledPeEndsAJobOnTwoHosts() {
        Command.Result result =
                UcxJobs.runOnTwoHosts(2, Leaving.class).with("kill").in(folder).run();
        assertThat(result.status()).as(result.toString()).isNotZero();
        assertThat(result.out() + result.err()).containsAnyOf("signal 9", "PE 1");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aPeerThatUcxCannotReachIsAConfigurationError() {
        Command.Result result = UcxJobs.runOnLoopback(2, Leaving.class, "UCX_TLS=self")
                .with("exit")
                .run();
        assertThat(result.status()).as(result.toString()).isEqualTo(2);
        assertThat(result.err()).contains("UCX cannot reach PE", "UCX_TLS");
    }

    /** It loads no UCX, and so runs everywhere. */
    @Test
    void aMissingLibrarySaysWhatToInstall() {
        List<String> messages = Command.of(Checkout.java(MissingLibrary.class, Checkout.QUICK_JIT))
                .run()
                .succeeded()
                .out()
                .lines()
                .toList();
        assertThat(messages).hasSize(3).allMatch(message -> message.contains("Install UCX 1.13 or later"));
        assertThat(messages.get(0)).contains("cannot load /nowhere/libucp.so.0", "spml.select");
        assertThat(messages.get(1)).contains("cannot load /nowhere/libucp.so.0", "no transport reaches PE");
        assertThat(messages.get(2)).contains("libc.so.6 has no ucp_get_version");
    }

    static final class MissingLibrary {
        public static void main(String[] args) {
            refuse(Shmem.builder().set("spml", "ucx"), "/nowhere/libucp.so.0");
            refuse(Shmem.builder().set("spml", "^tcp").set("spml.ucx.priority", "50"), "/nowhere/libucp.so.0");
            refuse(Shmem.builder().set("spml", "ucx"), "libc.so.6");
        }

        private static void refuse(Shmem.Builder builder, String library) {
            try {
                builder.set("spml.ucx.library", library)
                        .set("bootstrap.threads.nodes", "2")
                        .runThreads(2, Shmem::barrierAll);
            } catch (ConfigurationException e) {
                System.out.println(e.getMessage().replace('\n', ' '));
            }
        }
    }
}
