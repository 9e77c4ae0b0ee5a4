package io.jshmem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.testing.Together;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joined PEs in this JVM. They meet on loopback, and share memory. */
class JoinTest {
    private static final String SECRET = "sixteen-letters!";
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final InetSocketAddress first = Together.freeAddress();

    private static Shmem.Builder at(InetSocketAddress address, int pe, int pes) {
        return Shmem.builder().join(Rendezvous.at(address, pe, pes, SECRET));
    }

    private static void waitForEver(Shmem shmem) {
        shmem.allocateLongs(1).waitUntil(0, Cmp.EQ, 1);
    }

    @Test
    void jobsRunSideBySideAndInTurnBesideTheProcesssOwn() {
        InetSocketAddress second = Together.freeAddress();
        Shmem.run(own -> Together.succeed(5, i -> {
            Shmem.Builder builder = i < 2 ? at(first, i, 2) : at(second, i - 2, 3);
            for (int turn = 0; turn < 3; turn++) {
                builder.run(shmem -> {
                    assertThat(shmem.world().allReduce(Op.SUM, (long) i)).isEqualTo(i < 2 ? 1 : 9);
                    assertThat(shmem.shared().nPes()).isEqualTo(shmem.nPes());
                    Shmem.run(nested -> assertThat(nested).isSameAs(shmem).isNotSameAs(own));
                });
            }
        }));
    }

    @Test
    void initMakesANewPeAndAFailedJobStillLetsGoOfIt() {
        Together.succeed(2, pe -> {
            Shmem shmem = at(first, pe, 2).init();
            SymmetricLongs array = shmem.allocateLongs(1);
            if (pe == 1) {
                shmem.cancel("enough");
            }
            assertThatThrownBy(shmem::shutdown).isInstanceOf(PeerFailedException.class);
            assertThatThrownBy(() -> array.get(0)).isInstanceOf(IllegalStateException.class);
        });
    }

    @Test
    void throughGathersOnceAndTakesTheLinesInAnyOrder() {
        ConcurrentLinkedDeque<String> lines = new ConcurrentLinkedDeque<>();
        Phaser all = new Phaser(3);
        AtomicInteger calls = new AtomicInteger();
        Function<String, String[]> allGather = line -> {
            calls.incrementAndGet();
            lines.add(line);
            all.arriveAndAwaitAdvance();
            return lines.stream().sorted().toList().reversed().toArray(String[]::new);
        };
        Together.succeed(
                3,
                pe -> Shmem.builder()
                        .join(Rendezvous.through(pe, 3, LOOPBACK, allGather))
                        .run(shmem -> assertThat(shmem.myPe()).isEqualTo(pe)));
        assertThat(calls).hasValue(3);
    }

    @ParameterizedTest
    @CsvSource({
        "jshmem 0 2, PE 0 is taken twice",
        "jshmem 1 3, a job of 3 PEs",
        "hello, no PE gave",
        ", no line of PE 1"
    })
    void aBadAllGatherIsNamedWithoutItsLines(String other, String words) {
        Rendezvous where = Rendezvous.through(
                0, 2, LOOPBACK, line -> other == null ? new String[] {line} : new String[] {line, other});
        assertThatThrownBy(() -> Shmem.builder().join(where).init())
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(words)
                .message()
                .doesNotContainPattern("[0-9a-f]{16}");
    }

    @Test
    void whatAllGatherThrowsComesOutUnchanged() {
        RuntimeException killed = new ArithmeticException();
        Rendezvous where = Rendezvous.through(0, 2, LOOPBACK, _ -> {
            throw killed;
        });
        assertThatThrownBy(() -> Shmem.builder().join(where).init()).isSameAs(killed);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void anExceptionReachesTheOthersWithItsText(int culprit) {
        RuntimeException own = new ArithmeticException("no such mesh");
        List<Throwable> thrown = Together.run(
                3,
                pe -> at(first, pe, 3).run(shmem -> {
                    if (pe == culprit) {
                        throw own;
                    }
                    waitForEver(shmem);
                }));
        assertThat(thrown.get(culprit)).isSameAs(own);
        assertThat(thrown.get(1))
                .isInstanceOfSatisfying(
                        PeerFailedException.class, e -> assertThat(e.pe()).isEqualTo(culprit))
                .hasMessageContaining("no such mesh");
    }

    @Test
    void cancelEndsEveryWaitFromAnyThread() {
        Program cancelled = shmem -> {
            if (shmem.myPe() == shmem.nPes() - 1) {
                Thread.ofPlatform().start(() -> shmem.cancel("the user left"));
            }
            waitForEver(shmem);
        };
        assertThat(Together.run(3, pe -> at(first, pe, 3).run(cancelled)))
                .allSatisfy(thrown -> assertThat(thrown)
                        .isInstanceOf(PeerFailedException.class)
                        .hasMessageContainingAll("PE 2", "the user left"));
        assertThatThrownBy(() -> Shmem.runThreads(2, cancelled)).hasMessageContaining("cancelled: the user left");
        assertThatThrownBy(() -> Shmem.run(cancelled)).hasMessageContaining("cancelled: the user left");
    }

    @Test
    void globalExitThrowsOnAll() {
        assertThat(Together.run(
                        2,
                        pe -> at(first, pe, 2).run(shmem -> {
                            if (pe == 1) {
                                shmem.globalExit(7);
                            }
                            waitForEver(shmem);
                        })))
                .allSatisfy(thrown -> assertThat(thrown)
                        .isInstanceOfSatisfying(
                                JobExitException.class,
                                e -> assertThat(e.status()).isEqualTo(7)));
    }

    @Test
    void badArgumentsAreRefusedBeforeAnySocketIsMade() {
        assertThatThrownBy(() -> at(first, 2, 2))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("0 to 1");
        assertThatThrownBy(() -> at(first, 0, 5000)).hasMessageContaining("1 to 4096");
        assertThatThrownBy(() -> at(new InetSocketAddress(LOOPBACK, 0), 0, 2)).hasMessageContaining("port");
        assertThatThrownBy(() -> Rendezvous.at(first, 0, 2, "hunter2"))
                .hasMessageContaining("16 characters")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> at(first, 0, 1).runThreads(2, _ -> {})).isInstanceOf(IllegalStateException.class);
    }
}
