package io.jshmem.it.psm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.jshmem.Cmp;
import io.jshmem.Mailbox;
import io.jshmem.PeerFailedException;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.it.support.Background;
import io.jshmem.it.support.Jshmem;
import io.jshmem.os.LibcFunction;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** How jobs on psm start and end. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class PsmJobTest {
    /** Runs a command, and then lists what it left in the namespace's /dev/shm. */
    private static final List<String> THEN_LIST_SHM =
            List.of("sh", "-c", "\"$@\"; status=$?; ls /dev/shm; exit $status", "sh");

    @Test
    void withoutACardAJobSaysNothingAndInfoGivesTheReason() {
        assumeFalse(Files.exists(Path.of("/dev/hfi1_0")), "this machine has a card");
        // Ahead of sm, so that it is probed.
        Command.Result job = Jshmem.run(2, Idle.class, "--mca", "spml_psm_priority", 200)
                .run()
                .succeeded();
        assertThat(job.out() + job.err()).isEmpty();

        String reason = "there is no /dev/hfi1_0: it needs an Omni-Path card";
        assertThat(Jshmem.command("info").run().succeeded().out()).containsPattern("psm +60 +not usable: " + reason);
        Command.Result forced =
                Jshmem.run(1, Idle.class, "--mca", "spml", "psm").run();
        assertThat(forced.status()).isEqualTo(2);
        assertThat(forced.err()).contains(reason);
    }

    @Test
    void infoNamesALibraryThatIsMissing() {
        Command info =
                Command.of(Psm2Jobs.withPsm2(), Jshmem.script(), "info", "--mca", "spml_psm_library", "libnone.so");
        assertThat(info.run().succeeded().out()).contains("not usable: cannot load libnone.so. Install PSM2");
    }

    @Test
    void jobsOfThreadsFollowEachOtherAndRunSideBySideAndLeaveNothing() {
        Command.Result result = Command.of(
                        Psm2Jobs.withPsm2(), THEN_LIST_SHM, Checkout.java(ManyJobs.class, Checkout.QUICK_JIT))
                .run()
                .succeeded();
        assertThat(result.out() + result.err()).isEmpty();
    }

    @Test
    void aKilledPeEndsTheJobWhileItsPeersFloodIt() {
        Command.Result result = flooded("kill");
        assertThat(result.status()).as(result.toString()).isEqualTo(137);
        assertThat(result.err()).contains("PE 0", "SIGKILL");
        assertThat(result.out()).doesNotContain("psm2_shm.");
    }

    @Test
    void aPeThatThrowsEndsTheJobWhileItsPeersFloodIt() {
        Command.Result result = flooded("throw");
        assertThat(result.status()).as(result.toString()).isEqualTo(1);
        assertThat(result.err()).contains("PE 0", "had enough");
        assertThat(result.out()).as(result.toString()).isEqualTo("PE 0 is to blame\n".repeat(3));
    }

    @Test
    void theHangReportNamesAPausedPeerThatHoldsUpAllTraffic() {
        Command.Result result = Command.of(
                        Psm2Jobs.withPsm2(), Jshmem.script(), "run", "-n", 4, "-J", Checkout.QUICK_JIT)
                .with("--mca", "spml", "psm", "--timeout", "12s", "-cp", Jshmem.classPath(), Paused.class.getName())
                .run();
        assertThat(result.err()).contains("PSM2 sends nothing while it connects to PE 3, which does not answer");
    }

    /** A barrier does not join PEs 0 and 3. PE 0 sends to that one, and then waits for one that is well. */
    static final class Paused {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                Mailbox<Integer> mailbox = shmem.world().newMailbox(Integer.class);
                long paused = shmem.world().broadcast(ProcessHandle.current().pid(), 3);
                shmem.barrierAll();
                if (shmem.myPe() == 0) {
                    Command.of("sh", "-c", "kill -STOP " + paused + "; sleep 0.5")
                            .run()
                            .succeeded();
                    mailbox.send(3, 1);
                    mailbox.flush();
                }
                mailbox.receive(1);
            });
        }
    }

    private static Command.Result flooded(String end) {
        return Command.of(Psm2Jobs.withPsm2(), THEN_LIST_SHM, Jshmem.script(), "run", "-n", 4, "-J", Checkout.QUICK_JIT)
                .with("--mca", "spml", "psm", "--mca", "runtime.grace-period", "30s")
                .with("-cp", Jshmem.classPath(), Flooded.class.getName(), end)
                .within(Duration.ofMinutes(2))
                .run();
    }

    static final class Idle {
        public static void main(String[] args) {
            Shmem.run(Shmem::barrierAll);
        }
    }

    /** PE 0 ends under a stream of short puts, long puts and long gets. */
    static final class Flooded {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                SymmetricLongs data = shmem.allocateLongs(1 << 18);
                SymmetricLongs rounds = shmem.allocateLongs(shmem.nPes());
                if (shmem.myPe() != 0) {
                    flood(shmem.myPe(), data, rounds);
                }
                rounds.slice(1, shmem.nPes() - 1).waitUntilAll(Cmp.GE, 20);
                if (args[0].equals("kill")) {
                    LibcFunction.returningInt("raise").call(9);
                }
                throw new IllegalStateException("had enough");
            });
        }

        private static void flood(int me, SymmetricLongs data, SymmetricLongs rounds) {
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(100);
            try {
                while (deadline - System.nanoTime() > 0) {
                    switch (me) {
                        case 1 -> data.on(0).put(0, data.slice(0, 500));
                        case 2 -> data.on(0).put(0, data);
                        default -> data.on(0).get(0, data);
                    }
                    rounds.on(0).add(me, 1);
                }
            } catch (PeerFailedException e) {
                System.out.println("PE " + e.pe() + " is to blame");
                throw e;
            }
            throw new AssertionError("PE 0 lives on");
        }
    }

    static final class ManyJobs {
        public static void main(String[] args) {
            RuntimeException failure = new ArithmeticException();
            assertThatThrownBy(() -> Shmem.builder().set("spml", "psm").runThreads(3, shmem -> {
                        SymmetricLongs data = shmem.allocateLongs(1 << 18);
                        for (int i = 0; i < 100_000; i++) {
                            data.on((shmem.myPe() + 1) % 3).get(0, data);
                            if (shmem.myPe() == 1 && i == 20) {
                                throw failure;
                            }
                        }
                    }))
                    .isSameAs(failure);
            exchange(1);
            Background other = Background.platform(() -> exchange(2));
            exchange(3);
            other.join();
            assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().contains("psm"));
            assertThat(Path.of("/dev/shm")).isEmptyDirectory();
        }

        private static void exchange(long mark) {
            Shmem.builder().set("spml", "psm").runThreads(2, shmem -> {
                SymmetricLongs words = shmem.allocateLongs(1);
                for (int i = 0; i < 1000; i++) {
                    words.on(1 - shmem.myPe()).add(0, mark);
                }
                shmem.barrierAll();
                assertThat(words.get(0)).isEqualTo(1000 * mark);
            });
        }
    }
}
