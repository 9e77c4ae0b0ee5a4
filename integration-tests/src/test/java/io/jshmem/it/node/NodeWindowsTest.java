package io.jshmem.it.node;

import static io.jshmem.it.node.CarrierCases.CARRIER;
import static io.jshmem.it.node.CarrierCases.MAILBOX;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import io.jshmem.it.matrix.AtomicCases;
import io.jshmem.it.matrix.Column;
import io.jshmem.it.matrix.HugeCases;
import io.jshmem.it.matrix.TeamCases;
import io.jshmem.it.matrix.WaitCases;
import io.jshmem.it.matrix.WindowCases;
import io.jshmem.it.support.Jshmem;
import io.jshmem.spi.sshmem.SshmemComponent;
import io.jshmem.testing.Command;
import io.jshmem.testing.KnemStandIn;
import io.jshmem.testing.Needs;
import io.jshmem.testing.Seccomp;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Windows between the processes of one node, on each mechanism, and the choice among those. */
@Tag("slow")
@Isolated
class NodeWindowsTest {
    @TempDir
    Path directory;

    private static Column windows(String smsc, String carrier) {
        return Column.processes(3)
                .set("smsc", smsc)
                .jvm("-D" + CARRIER + "=" + carrier)
                .only(CarrierCases.class, WindowCases.class);
    }

    /** A job whose copies must fall to {@code carrier}. */
    private static Command job(String program, String carrier, Object... options) {
        return Jshmem.run(2, WindowProgram.class, "-J", "-D" + CARRIER + "=" + carrier, List.of(options))
                .with(program);
    }

    private static void assertSilentSuccess(Command.Result job) {
        assertThat(job.succeeded().out() + job.err()).isEmpty();
    }

    @TestFactory
    DynamicNode onCma() {
        Seccomp.needsCma();
        return windows("cma", "smsc.cma.bytes").tests();
    }

    @TestFactory
    DynamicNode onKnem() throws IOException {
        try (KnemStandIn driver = new KnemStandIn(directory, KnemStandIn.ABI, true)) {
            Column column = windows("knem", "smsc.knem.bytes").set("smsc.knem.device", driver.realDeviceOrFile());
            DynamicNode results = KnemStandIn.serving(column::tests);
            assertThat(driver.liveProtections()).as("regions left pinned").isEmpty();
            return results;
        }
    }

    @TestFactory
    DynamicNode onTheMailboxAloneInFiles() {
        DynamicNode results = windows("none", MAILBOX)
                .set("sshmem.mmap.backing", "file")
                .set("sshmem.mmap.directory", directory)
                .tests();
        assertThat(directory).isEmptyDirectory();
        return results;
    }

    /** The matrix makes the same copy over CMA. */
    @TestFactory
    @Tag("full")
    Stream<DynamicNode> overTwoGibibytesInOneCopy() throws IOException {
        var machine = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Needs.that(machine.getTotalMemorySize() >= 12L << 30, "12 GiB of memory");
        try (KnemStandIn driver = new KnemStandIn(directory, KnemStandIn.ABI, true)) {
            Column knem = hugeCopy("knem").set("smsc.knem.device", driver.realDeviceOrFile());
            return Stream.of(KnemStandIn.serving(knem::tests), hugeCopy("none").tests());
        }
    }

    private static Column hugeCopy(String smsc) {
        // Huge pages for malloc spare the test most of its page faults.
        return Column.processes(2)
                .optimising()
                .under("env", "GLIBC_TUNABLES=glibc.malloc.hugetlb=1")
                .set("smsc", smsc)
                .only(HugeCases.class)
                .matching("Window");
    }

    @TestFactory
    DynamicNode onAHeapThatCannotBeAttached() throws IOException {
        Path services = Files.createDirectories(directory.resolve("META-INF/services"));
        Files.writeString(services.resolve(SshmemComponent.class.getName()), UnattachableComponent.class.getName());
        return Column.threads(3)
                .classPath(directory)
                .set("sshmem.unattachable.priority", 90)
                .only(AtomicCases.class, WaitCases.class, TeamCases.class)
                .tests();
    }

    @Test
    void withoutKnemAJobSaysNothingOfItAndInfoGivesTheReason() {
        Seccomp.needsCma();
        List<String> absent =
                List.of("--mca", "smsc_knem_device", directory.resolve("knem").toString());
        assertSilentSuccess(job("copy", "smsc.cma.bytes", absent).run());
        assertThat(Jshmem.command("info", absent).run().succeeded().out()).contains("knem does not exist");
    }

    @Test
    void whereSeccompRefusesCmaTheMailboxServesUnlessCmaWasAskedFor() {
        assertSilentSuccess(Seccomp.withoutCma(job("copy", MAILBOX, "--mca", "smsc", "^knem")::run));
        Command.Result forced = Seccomp.withoutCma(job("copy", "", "--mca", "smsc", "cma")::run);
        assertThat(forced.status()).as("%s", forced).isEqualTo(2);
        assertThat(forced.err()).contains("cma", "EPERM", "seccomp");
    }

    /** Here each PE's probe of itself succeeds, and only trying a neighbour shows the refusal. */
    @Test
    void pesThatMayNotTraceEachOtherFallBackToFilesAndTheMailbox() {
        Seccomp.needsCma();
        Needs.namespaces();
        assertSilentSuccess(unprivileged("^knem").run());
        assertThat(directory).isEmptyDirectory();
        Command.Result forced = unprivileged("cma").run();
        assertThat(forced.status()).as("%s", forced).isEqualTo(2);
        assertThat(forced.err()).containsPattern("process_vm_readv on PE \\d is refused with EPERM");
    }

    private Command unprivileged(String smsc) {
        return Command.of("unshare", "--map-user=1000", "--map-group=1000", Jshmem.script(), "run", "-n", 2)
                .with("--mca", "smsc", smsc, "--mca", "sshmem_mmap_directory", directory)
                .with("-J", "-D" + CARRIER + "=" + MAILBOX, "-cp", Jshmem.classPath())
                .with(WindowProgram.class.getName(), "not-dumpable");
    }

    @Test
    void anOwnerThatDiesEndsTheWaitForItsMailbox() {
        Command.Result job =
                job("owner-dies", "", "--mca", "runtime_grace_period", "30s").run();
        assertThat(job.status()).as("%s", job).isEqualTo(9);
        assertThat(job.out()).contains("lost PE 1");
    }
}
