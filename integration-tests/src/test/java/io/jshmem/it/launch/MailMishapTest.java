package io.jshmem.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Command.Result;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How {@link MailMishap}'s programs end, on one node and on two hosts. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class MailMishapTest {
    private static final String SMALL = "-J-Xmx64m";

    @TempDir
    Path folder;

    @Test
    void aMailboxWhoseThreadDiedFailsTheJobByName() {
        deadOwner(1);
    }

    private void deadOwner(int hosts) {
        assertThat(failure(hosts, "dead-owner"))
                .contains("the thread of mailbox #1 of Character on team {0,1}, lane-1, has died of")
                .contains("a bug in a worker");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aCollectiveWithoutRoomOnOneMemberFailsOnAll(int hosts) {
        assertThat(run(hosts, "values-oom").succeeded().out()).isEqualTo("ok\nok\n");
    }

    @Test
    void aMapThatOutgrowsTheHeapEndsInAReport() {
        mapTooBig(1);
    }

    private void mapTooBig(int hosts) {
        assertThat(failure(hosts, "map-too-big")).contains("OutOfMemoryError");
    }

    @Test
    void mailForAFullHeapArrivesWholeOrIsReported() {
        mailForAFullHeap(1);
    }

    private void mailForAFullHeap(int hosts) {
        Result job = run(hosts, "mail-oom");
        assertThat(job.status() == 0 ? job.out() : job.err())
                .as("%s", job)
                .contains(job.status() == 0 ? "handled 200000" : "OutOfMemoryError");
    }

    @Test
    @Tag("full")
    void soTheyEndOnTwoHosts() {
        deadOwner(2);
        mapTooBig(2);
        mailForAFullHeap(2);
    }

    @ParameterizedTest
    @CsvSource({"1, first-cause", "2, first-cause", "1, first-cause-in-a-file"})
    void theReportStartsWithTheFirstCause(int hosts, String mishap) {
        assertThat(failure(hosts, mishap).lines().limit(2))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("PE 1 ", "ArithmeticException")
                                .doesNotContain("Mismatch"),
                        line -> assertThat(line).contains("MailMishap.lambda$firstCause"));
    }

    @Test
    void theSpillFileIsItsUsersAloneAndGoneAfterAKill() {
        Result job = Jshmem.run(
                        2,
                        MailMishap.class,
                        SMALL,
                        "--mca",
                        "runtime.mailbox.max-backlog",
                        "1M",
                        "--mca",
                        "runtime.mailbox.spill-dir",
                        folder)
                .with("spill", folder)
                .run();

        assertThat(job.err()).contains("SIGKILL");
        assertThat(job.out()).containsPattern("rw------- 1\\d MiB \\S+ \\(deleted\\)");
        assertThat(folder).isEmptyDirectory();
    }

    /** A stand-in for a small machine: the kernel never really runs out here. */
    @Test
    void aJavaHeapThatGrowsIntoTheArraysMemoryEndsInAReport() throws IOException {
        Needs.namespaces();
        Path meminfo = Files.writeString(folder.resolve("meminfo"), "MemTotal: 409600 kB\nMemAvailable:  400000 kB\n");
        String script = "mount --bind \"$0\" /proc/meminfo && exec \"$@\"";

        Result job = Command.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, meminfo)
                .with(Jshmem.script(), "run", "-n", 1, "-J-XX:MaxRAM=400m", "-cp", Jshmem.classPath())
                .with(MailMishap.class.getName(), "both-heaps", meminfo)
                .run();

        assertThat(job.out()).as("%s", job).isEqualTo("half is symmetric\n");
        assertThat(job.err()).contains("OutOfMemoryError", "symmetric arrays of 200", "-J-Xmx");
    }

    private String failure(int hosts, String program) {
        Result job = run(hosts, program);
        assertThat(job.status()).as("%s", job).isEqualTo(1);
        return job.err();
    }

    private Result run(int hosts, String program) {
        if (hosts == 2) {
            Needs.namespaces();
            Needs.program("mpirun", "openmpi-bin");
        }
        Command job = hosts == 1
                ? Jshmem.run(2, MailMishap.class, SMALL)
                : Command.of(Checkout.tool("two-hosts"), "-n", 2).with(Jshmem.exec(MailMishap.class, SMALL));
        return job.with(program, folder).within(Duration.ofSeconds(55)).run();
    }
}
