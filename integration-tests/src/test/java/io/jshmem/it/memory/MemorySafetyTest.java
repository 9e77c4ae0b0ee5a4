package io.jshmem.it.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.matrix.Column;
import io.jshmem.it.node.UnattachableComponent;
import io.jshmem.it.support.Jshmem;
import io.jshmem.spi.sshmem.SshmemComponent;
import io.jshmem.testing.Command;
import io.jshmem.testing.KnemStandIn;
import io.jshmem.testing.Needs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Memory that faults, ends under a thread or runs short. Faults differ in compiled code, so those jobs keep C2. */
@Tag("slow")
@Isolated
class MemorySafetyTest {
    @TempDir
    Path directory;

    @TestFactory
    DynamicNode onOneNode() {
        return Column.processes(2)
                .optimising()
                .only(CutFileCases.class, OverlapCases.class, CrowdCases.class)
                .tests();
    }

    @TestFactory
    DynamicNode throughTheRequestSlotsAlone() {
        return Column.processes(2)
                .set("smsc", "none")
                .optimising()
                .only(CutFileCases.class)
                .tests();
    }

    @TestFactory
    DynamicNode underACap() {
        return Column.processes(2)
                .set("memheap.max-size", CapCases.CAP)
                .set("memheap.size", "16M")
                .only(CapCases.class)
                .tests();
    }

    @Test
    void aRaceWithShutdownIsAnIllegalState() {
        Jshmem.run(3, MemoryProgram.class, Jshmem.OPTIMISING)
                .with("shutdown")
                .run()
                .succeeded();
    }

    @Test
    void aFullDirectoryDoesNotAdviseRaisingTheCap() {
        Command.Result job = inASmallDirectory("--mca", "sshmem", "mmap")
                .with("allocate", 40)
                .run();
        assertThat(job.err())
                .contains("HeapExhaustedException", "sshmem.mmap.directory")
                .doesNotContain("max-size");
    }

    @Test
    void anArrayShrinksWhereItsCopyHasNoRoom() {
        inASmallDirectory("--mca", "sshmem", "mmap").with("shrink").run().succeeded();
    }

    /** A file may not be as long as the segment, as when hugetlbfs has too few pages for it. */
    @Test
    void aHeapThatMovesToAnotherProviderSaysSoOnce() throws IOException {
        Command.Result job = Command.of("prlimit", "--fsize=" + (90 << 20), Jshmem.script(), "run", "-n", 1)
                .with("--mca", "sshmem", "mmap,unattachable", "--mca", "sshmem.unattachable.priority", 1)
                .with("-cp", withUnattachable(), MemoryProgram.class.getName())
                .with("allocate", 100, 100)
                .run()
                .succeeded();
        assertThat(job.err().lines())
                .singleElement()
                .asString()
                .contains("PE 0", "sshmem unattachable", "errno 27", "--mca sshmem mmap");
    }

    /** The request slots of sm then come from mmap, which costs nothing. */
    @Test
    void aProviderThatTheUserPrefersDrawsNoWarning() throws IOException {
        Command.Result job = Jshmem.command("run", "-n", 2)
                .with("--mca", "sshmem", "mmap,unattachable", "--mca", "sshmem.unattachable.priority", 99)
                .with("-cp", withUnattachable(), MemoryProgram.class.getName(), "allocate", 1)
                .run()
                .succeeded();
        assertThat(job.err()).isEmpty();
    }

    private String withUnattachable() throws IOException {
        Path services = Files.createDirectories(directory.resolve("META-INF/services"));
        Files.writeString(services.resolve(SshmemComponent.class.getName()), UnattachableComponent.class.getName());
        return Jshmem.classPath() + File.pathSeparator + directory;
    }

    @Test
    void aWindowThatKnemCannotPinSaysSoOnce() throws IOException {
        try (KnemStandIn driver = new KnemStandIn(directory, KnemStandIn.ABI, true)) {
            driver.refuseToPin();
            Command job = Jshmem.run(
                    2, MemoryProgram.class, "--mca", "smsc", "knem", "--mca", "smsc.knem.device", driver.file());
            String err =
                    KnemStandIn.serving(job.with("expose")::run).succeeded().err();
            assertThat(err.lines())
                    .hasSize(2)
                    .allSatisfy(line -> assertThat(line).contains("request slots", "KNEM", "--mca smsc cma"));
        }
    }

    @Test
    void theProfileIsWrittenInAsciiDigitsInAnyLocale() throws IOException {
        Path page = directory.resolve("profile.html");
        Jshmem.run(
                        2,
                        MemoryProgram.class,
                        "--mca",
                        "runtime.profile",
                        page,
                        "-J-Duser.language=ar",
                        "-J-Duser.country=EG")
                .with("expose")
                .run()
                .succeeded();
        assertThat(Files.readString(page)).contains("\"pes\":2").doesNotContainPattern("[\\p{Nd}&&[^0-9]]");
    }

    /** One PE, with its heap in a file system of 32 MiB. */
    private Command inASmallDirectory(Object... options) {
        Needs.namespaces();
        return Command.of("unshare", "--map-root-user", "--mount", "sh", "-c")
                .with(
                        "mount -t tmpfs -o size=32m none \"$0\" && exec \"$@\"",
                        directory,
                        Jshmem.script(),
                        "run",
                        "-n",
                        1)
                .with(
                        "--mca",
                        "sshmem.mmap.backing",
                        "file",
                        "--mca",
                        "sshmem.mmap.directory",
                        directory,
                        List.of(options))
                .with("-cp", Jshmem.classPath(), MemoryProgram.class.getName());
    }
}
