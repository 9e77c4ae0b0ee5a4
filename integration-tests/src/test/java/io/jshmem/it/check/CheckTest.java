package io.jshmem.it.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.File;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code jshmem check}, on transports that work and on some that do not. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class CheckTest {
    private static final List<String> CHECK =
            List.of(Jshmem.script(), "check", "--duration", "50ms", "-J", Checkout.QUICK_JIT);

    private static String page(Command command) {
        String page = command.run().succeeded().out();
        assertThat(page).endsWith("All tests passed.\n").doesNotContain("FAILED");
        assertThat(page.lines().filter(line -> line.startsWith("  ok "))).hasSize(7);
        assertThat(page.lines()).hasSizeLessThan(60);
        return page;
    }

    @Test
    void twoHostsSayWhatTheyChoseAndWhyNotTheOthers() {
        Needs.namespaces();
        Needs.program("mpirun", "openmpi-bin");
        String secret = "this must not show anywhere";
        assertThat(page(Command.of(Checkout.tool("two-hosts"), "-n", 3, "-x", "JSHMEM_SECRET=" + secret, CHECK)))
                .containsPattern("jshmem \\d")
                .contains("3 PEs", "2 nodes", "locked memory", "/dev/shm", "8-byte get", "4 MiB put")
                .containsPattern("spml sm +IN USE")
                .containsPattern("spml tcp +IN USE: .*eth0 10.0.0.1/24")
                .containsPattern("spml ucx +not used: there is no RDMA card")
                .containsPattern("smsc cma +(IN USE|not used)")
                .doesNotContain(secret);
    }

    @ParameterizedTest
    @CsvSource({"sm, 1, loopback-only, /usr/include", "ucx, 2, loopback-only, /usr/include/ucp/api/ucp.h"})
    void aSoundTransportPasses(String transport, int pes, String tool, String header) {
        Needs.namespaces();
        Needs.file(header, "the development package of " + transport);
        assertThat(page(Command.of(Checkout.tool(tool), CHECK, "-n", pes, "--mca", "spml", transport)))
                .containsPattern("spml " + transport + " +IN USE");
    }

    @Test
    @Tag("full")
    void soDoOfiAndPsm() {
        aSoundTransportPasses("ofi", 2, "loopback-only", "/usr/include/rdma/fabric.h");
        aSoundTransportPasses("psm", 2, "with-psm2", "/usr/include/psm2.h");
    }

    @Test
    void underCraysLauncherWithoutPmixItRefusesToRunAlone() {
        Command.Result result = Command.of(CHECK)
                .env("PALS_RANKID", "0")
                .env("PALS_LOCAL_SIZE", "1")
                .run();
        assertThat(result.status()).as(result.toString()).isNotZero();
        assertThat(result.err()).contains("PALS_RANKID=0", "--pmi=pmix");
    }

    private static Command planted(String fault) {
        Needs.namespaces();
        String classPath = Checkout.root().resolve("integration-tests/target/test-classes")
                + File.pathSeparator
                + Checkout.root().resolve("integration-tests/src/test/resources/planted");
        return Command.of(Checkout.tool("loopback-only"), CHECK, "-n", 3, "-cp", classPath)
                .with("--mca", "spml", "planted", "--mca", "spml.planted.fault", fault);
    }

    private static String failure(Command command) {
        Command.Result result = command.run();
        assertThat(result.status()).as(result.toString()).isOne();
        return result.out();
    }

    @Test
    void aTransportThatReordersFails() {
        assertThat(failure(planted("reorder")))
                .containsPattern(
                        "FAILED  data before their flag, under fence\n +from .*PE 1.* to .*PE 2.*came after the flag")
                .contains("FAILED  data before their signal", "ok      odd sizes and offsets", "2 of the tests FAILED");
    }

    @Test
    void aTransportThatLosesOneUpdateFails() {
        assertThat(failure(planted("lose")))
                .contains("FAILED  atomics from the CPU", "an update was lost", "1 of the tests FAILED");
    }

    @Test
    void aTransportThatStallsFailsAndTheStuckPeIsNamed() {
        assertThat(failure(planted("stall").with("--stall-timeout", "8s")))
                .contains(
                        "(PE 1) is stuck in an operation on PE 2", "FAILED  odd sizes and offsets: PE 0 saw it stall");
    }

    @Test
    void aDelayedLinkIsPointedOutAndIsNoFailure() {
        assertThat(page(planted("delay"))).containsPattern("SLOW (link .*PE 1.* to .*PE 2|node .*PE [12])");
    }
}
