package io.jshmem.it.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.PeerFailedException;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on two hosts whose network is awkward, or fails. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class TcpJobTest {
    private static final String UNPLUG =
            "ip address del 10.0.0.2/24 dev eth0; sleep 4; ip address add 10.0.0.2/24 dev eth0";

    /** A container bridge with the same address on both hosts, and a subnet that both have and that joins nothing. */
    @Test
    void theDefaultFindsTheWayAmongAddressesThatLeadNowhereAndLoadsNoLibrary() {
        String prepare = "ip link add docker0 type veth peer name eth1; ip address add 172.17.0.1/16 dev docker0;"
                + " ip address add 10.9.0.$n/24 dev eth1; ip link set docker0 up; ip link set eth1 up";
        assertThat(TcpJobs.onTwoHosts(prepare, Meeting.class).run().succeeded().out())
                .isEqualTo("tcp, native libraries: false\n".repeat(2));
    }

    @Test
    void overIpv6OnAChosenPort() {
        Command.Result result = TcpJobs.onTwoHosts(
                        "ip address add fd00::$n/64 dev eth0 nodad",
                        Meeting.class,
                        "--mca",
                        "spml.tcp.interface",
                        "fd00::/64",
                        "--mca",
                        "spml.tcp.ports",
                        "50000")
                .with("ss -Htn6 state established ( sport = :50000 or dport = :50000 )")
                .run();
        assertThat(result.succeeded().out()).containsPattern("\\[fd00::[12]\\]:50000");
    }

    @Test
    void aNetworkThatDoesNotJoinTheHostsIsAConfigurationError() {
        String prepare = "ip link add eth1 type veth peer name far; ip address add 10.9.0.$n/24 dev eth1;"
                + " ip link set far up; ip link set eth1 up";
        Command.Result result = TcpJobs.onTwoHosts(
                        prepare,
                        Meeting.class,
                        "--mca",
                        "spml.tcp.interface",
                        "eth1",
                        "--mca",
                        "spml.tcp.ports",
                        "50000",
                        "--mca",
                        "spml.tcp.connect-timeout",
                        "1s")
                .run();
        assertThat(result.status()).as(result.toString()).isEqualTo(2);
        assertThat(result.err()).contains("host-a", "host-b", "port 50000", "spml.tcp.ports");
    }

    static final class Meeting {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                shmem.barrierAll();
                String maps = Files.readString(Path.of("/proc/self/maps"));
                System.out.println(shmem.transportTo(1 - shmem.myPe()) + ", native libraries: "
                        + (maps.contains("libucp") || maps.contains("libfabric") || maps.contains("libpsm2")));
                if (args.length > 0) {
                    System.out.print(Command.of((Object[]) args[0].split(" ", -1))
                            .run()
                            .succeeded()
                            .out());
                }
                shmem.barrierAll();
            });
        }
    }

    private static Command.Result disturb(String traffic, String script) {
        return TcpJobs.onTwoHosts("true", Disturbed.class, "--mca", "spml.tcp.peer-timeout", "2s")
                .with(traffic, script)
                .run();
    }

    /** With data under way, the kernel's keep-alive would stay off. */
    @ParameterizedTest
    @ValueSource(strings = {"idle", "sending"})
    void aHostThatFallsSilentIsAFailedPeer(String traffic) {
        assertThat(disturb(traffic, UNPLUG).out())
                .contains("PE 1 failed: its host, 10.0.0.2, has not answered PE 0 for 2 s (spml.tcp.peer-timeout)");
    }

    @Test
    void aPeThatIsPausedForLongerThanThatIsNot() {
        assertThat(disturb("sending", "kill -STOP $PPID; sleep 5; kill -CONT $PPID")
                        .succeeded()
                        .out())
                .isEqualTo("went on\n");
    }

    @Test
    @Tag("full")
    void unlessItsHostFallsSilentMeanwhile() {
        assertThat(disturb("sending", "kill -STOP $PPID; sleep 3; " + UNPLUG.replace("4;", "7;") + "; kill -CONT $PPID")
                        .out())
                .contains("PE 1 failed: its host, 10.0.0.2, has not answered PE 0");
    }

    /** mpirun gives the others a second, and tells them nothing. */
    @Test
    void aPeOnAnotherHostHearsOfAKilledOneInTimeToSave() {
        Command.Result result = disturb("idle", "kill -KILL $PPID");
        assertThat(result.out()).as(result.toString()).contains("PE 1 failed: its connection to PE 0 broke");
        assertThat(result.status()).isNotZero();
    }

    /** PE 1 runs a shell script, while PE 0 waits for it or sends to it. */
    static final class Disturbed {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                SymmetricLongs block = shmem.allocateLongs(1 << 20);
                SymmetricLongs done = shmem.allocateLongs(1);
                if (shmem.myPe() == 1) {
                    run(args[1]);
                    done.on(0).atomicSet(0, 1);
                }
                try {
                    for (int i = 0;
                            i < 100_000
                                    && shmem.myPe() == 0
                                    && args[0].equals("sending")
                                    && done.on(0).atomicGet(0) == 0;
                            i++) {
                        block.on(1).put(0, block);
                    }
                    shmem.barrierAll();
                } catch (PeerFailedException e) {
                    System.out.println(e.getMessage());
                    throw e;
                }
                if (shmem.myPe() == 0) {
                    System.out.println("went on");
                }
            });
        }

        private static void run(String script) throws IOException, InterruptedException {
            assertThat(new ProcessBuilder("sh", "-ec", script)
                            .inheritIO()
                            .start()
                            .waitFor())
                    .isZero();
        }
    }
}
