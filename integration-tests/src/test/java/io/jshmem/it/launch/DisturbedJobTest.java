package io.jshmem.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.testing.Command;
import io.jshmem.testing.Command.Result;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class DisturbedJobTest {
    /** HotSpot then waits, before it runs any class, until its file vm.paused.PID is deleted. */
    private static final String[] HELD_AT_START = {"-J-XX:+UnlockDiagnosticVMOptions", "-J-XX:+PauseAtStartup"};

    /** It sleeps while the other tests run. */
    private static RunningJob lateJob;

    @TempDir
    Path folder;

    @BeforeAll
    static void startAJobWithAPeThatIsTenSecondsLate(@TempDir Path lateFolder) throws IOException {
        lateJob = new RunningJob(lateFolder, 2, Scenes.MAIN, "late", 10_000);
    }

    @AfterAll
    static void theLatePeLosesNothing() {
        try (RunningJob job = lateJob) {
            assertThat(job.cleanResult().succeeded().out()).contains("count = 2000");
        }
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143", "KILL, 137"})
    void noPeOutlivesASignalledLauncherEvenIfItIsStopped(String signal, int status) throws IOException {
        try (RunningJob job = new RunningJob(folder, 2, Scenes.MAIN, "pause")) {
            job.awaitOutput("PE 0 is ready");
            long waiting = job.pidOf(0);
            long stopped = stop(job, 1);

            RunningJob.signal(signal, job.launcherPid());

            if (signal.equals("KILL")) {
                job.await("the PEs' ends", () -> !RunningJob.lives(waiting) && !RunningJob.lives(stopped));
            }
            Result result = job.cleanResult();
            assertThat(result.status()).isEqualTo(status);
            assertThat(result.out() + result.err()).doesNotContain("count =", "jshmem:");
        }
    }

    @Test
    void pesTidyUpAfterALauncherThatWasKilledBeforeTheyReachedIt() throws IOException {
        try (RunningJob job = heldJob()) {
            List<Path> holds = list(folder, "vm.paused.");
            RunningJob.signal("KILL", job.launcherPid());
            job.result();
            assertThat(job.temporary).isNotEmptyDirectory();

            release();

            for (Path hold : holds) {
                long pid = Long.parseLong(hold.getFileName().toString().substring("vm.paused.".length()));
                job.await("the end of process " + pid, () -> !RunningJob.lives(pid));
            }
            assertThat(job.temporary).isEmptyDirectory();
        }
    }

    @Test
    void aPeThatIsStoppedAndContinuedLosesNothing() throws Exception {
        try (RunningJob job = new RunningJob(folder, 2, Scenes.MAIN, "pause")) {
            job.awaitOutput("PE 1 is ready");
            long stopped = stop(job, 1);
            job.cue();
            Thread.sleep(700);

            RunningJob.signal("CONT", stopped);

            Result result = job.cleanResult().succeeded();
            assertThat(result.out()).contains("count = 2000");
            assertThat(result.err()).isEmpty();
        }
    }

    @Test
    void theControlSocketAndTheMemoryArePrivateAndGarbageIsRefused() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        try (RunningJob job = heldJob()) {
            Path directory = list(job.temporary, "jshmem-").getFirst();
            Path socket = directory.resolve("control");
            assertThat(Files.getPosixFilePermissions(directory))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
            assertHiddenFromOthers(socket);

            assertRefused(socket, "474554202f20485454502f312e310d0a0d0a"); // an HTTP request
            assertRefused(socket, "7fffffff01"); // 2 GiB
            assertRefused(socket, "0000000104"); // a fence before any greeting
            assertRefused(socket, "0000000d016a73686d656d000100000002"); // PE 2 of 2
            release();

            job.awaitOutput("PE 0 is ready");
            assertThat(job.temporary).as("removed once all have connected").isEmptyDirectory();
            List<Path> heaps = list(Path.of("/proc/" + job.pidOf(0) + "/fd"), "").stream()
                    .filter(DisturbedJobTest::isSharedMemory)
                    .toList();
            assertThat(heaps).isNotEmpty().allSatisfy(DisturbedJobTest::assertHiddenFromOthers);
            job.cue();
            assertThat(job.cleanResult().succeeded().out()).contains("count = 2000");
        }
    }

    private RunningJob heldJob() throws IOException {
        RunningJob job = new RunningJob(folder, 2, HELD_AT_START[0], HELD_AT_START[1], Scenes.MAIN, "pause");
        job.await("two JVMs", () -> list(folder, "vm.paused.").size() == 2);
        return job;
    }

    private void release() throws IOException {
        for (Path hold : list(folder, "vm.paused.")) {
            Files.delete(hold);
        }
    }

    private static long stop(RunningJob job, int pe) {
        long pid = job.pidOf(pe);
        RunningJob.signal("STOP", pid);
        job.await("PE " + pe + " to stop", () -> RunningJob.state(pid) == 'T');
        return pid;
    }

    private static void assertRefused(Path socket, String hex) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            channel.write(ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
            assertThat(channel.read(ByteBuffer.allocate(64))).as(hex).isEqualTo(-1);
        }
    }

    /** Only root can be another user. Anyone else has the directory's mode to go by. */
    private static void assertHiddenFromOthers(Path file) {
        assertThat(file).exists();
        if (Users.isRoot()) {
            Result look = Command.of(Users.notRoot(), "env", "LC_ALL=C", "stat", "-L", file)
                    .run();
            assertThat(look.err()).as("%s", look).contains("Permission denied");
        }
    }

    private static boolean isSharedMemory(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("/memfd:");
        } catch (IOException closedSince) {
            return false;
        }
    }

    private static List<Path> list(Path directory, String prefix) {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .toList();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
