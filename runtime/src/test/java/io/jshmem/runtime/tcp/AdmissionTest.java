package io.jshmem.runtime.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.mca.Mca;
import io.jshmem.spi.Settings;
import io.jshmem.spi.SetupException;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Together;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Who gets into a job, and what those are told who do not. Everything stays on loopback. */
class AdmissionTest {
    private static final String SECRET = "sixteen-letters!";
    private static final Settings PATIENT = timeout("60s");
    private static final Settings HASTY = timeout("1500ms");

    private final InetSocketAddress first = Together.freeAddress();

    private static Settings timeout(String limit) {
        return Mca.load(Map.of("runtime.startup-timeout", limit)).settings();
    }

    private TcpBootstrap join(int pe, int pes, String secret, Settings settings, String version) {
        return new TcpBootstrap(Discovery.known(new Membership(first, pe, pes, secret)), settings, version);
    }

    private TcpBootstrap join(int pe, int pes, Settings settings) {
        return join(pe, pes, SECRET, settings, Handshake.VERSION);
    }

    private static void leave(TcpBootstrap pe) {
        try (pe) {
            pe.fence();
            pe.finish();
        }
    }

    private static void assertRefused(Throwable thrown, String... words) {
        assertThat(thrown).isInstanceOf(SetupException.class).hasMessageContainingAll(words);
        assertThat(thrown).hasMessageNotContaining("letters");
    }

    @Test
    void theVersionIsThePoms() throws IOException {
        assertThat(Files.readString(Checkout.root().resolve("runtime/pom.xml")))
                .contains("<version>" + Handshake.VERSION + "</version>");
    }

    @Test
    void allWhoCameLearnWhoIsMissingWhenTheFirstOfThemTimesOut() {
        Together.run(2, i -> leave(join(2 * i, 5, i == 0 ? PATIENT : HASTY)))
                .forEach(thrown -> assertRefused(thrown, "within 1.5 s", "Missing: PEs 1,3-4.", "startup-timeout"));
    }

    @Test
    void aMissingPeZeroIsNamed() {
        Throwable thrown = Together.run(1, _ -> join(1, 2, timeout("200ms"))).getFirst();
        assertRefused(thrown, "PE 1 cannot reach PE 0 at localhost:" + first.getPort(), "within 0.2 s", "refused");
    }

    @Test
    void aNumberThatIsTakenTwiceEndsAJobThatHasNotStarted() {
        Together.run(3, i -> leave(join(Math.min(i, 1), 3, PATIENT)))
                .forEach(thrown -> assertRefused(thrown, "PE 1 is taken twice"));
    }

    @Test
    void aJobThatRunsOnlyTurnsTheLatecomersAway() {
        Together.succeed(2, pe -> {
            TcpBootstrap member = join(pe, 2, PATIENT);
            if (pe == 1) {
                assertThatThrownBy(() -> join(1, 2, PATIENT)).hasMessageContaining("PE 1 is taken twice");
                assertThatThrownBy(() -> join(0, 2, PATIENT)).hasMessageContaining("number 0 is not taken twice");
            }
            leave(member);
        });
    }

    @Test
    void anotherSizeIsNamedToBoth() {
        Together.run(2, pe -> leave(join(pe, 2 + pe, PATIENT)))
                .forEach(thrown -> assertRefused(thrown, "PE 1 expects a job of 3 PEs, and PE 0 one of 2"));
    }

    @Test
    void anotherVersionIsNamedToBoth() {
        Together.run(2, pe -> leave(join(pe, 2, SECRET, PATIENT, pe == 0 ? Handshake.VERSION : "9.1.0")))
                .forEach(thrown -> assertRefused(thrown, "PE 1 runs jshmem 9.1.0, and PE 0 runs " + Handshake.VERSION));
    }

    @Test
    void aWrongSecretIsNamedAtOnceAndAgainWhenPeZeroGivesUp() {
        List<Throwable> thrown =
                Together.run(2, pe -> leave(join(pe, 2, SECRET + pe, pe == 0 ? HASTY : PATIENT, Handshake.VERSION)));
        assertRefused(thrown.get(1), "PE 1 has another secret");
        assertRefused(thrown.get(0), "Missing: PE 1.", "tried to join with another secret");
    }

    @Test
    void strangersNeitherEndAJobNorKeepAPeOut() throws Exception {
        var zero = CompletableFuture.runAsync(() -> leave(join(0, 2, PATIENT)), Thread.ofPlatform()::start);
        assertThatThrownBy(() -> join(1, 2, "some other secret", PATIENT, Handshake.VERSION))
                .hasMessageContaining("another secret");
        List<Socket> silent = new ArrayList<>();
        try (Socket talker = new Socket(first.getAddress(), first.getPort())) {
            talker.getOutputStream().write("GET /health HTTP/1.1\r\n\r\n".getBytes(UTF_8));
            talker.setSoTimeout(30_000);
            assertThat(talker.getInputStream().read()).as("no answer").isEqualTo(-1);
            for (int i = 0; i < 300; i++) {
                silent.add(new Socket(first.getAddress(), first.getPort()));
            }
            leave(join(1, 2, PATIENT));
            zero.get();
        } finally {
            silent.forEach(Sockets::close);
        }
    }

    @Test
    void anotherProgramAtThePortGetsNoClaim() throws Exception {
        try (ServerSocket other = new ServerSocket(first.getPort(), 50, first.getAddress())) {
            var dialling = CompletableFuture.runAsync(() -> join(1, 2, HASTY), Thread.ofPlatform()::start);
            try (Socket caller = other.accept()) {
                caller.getOutputStream().write(new byte[Handshake.GREETING_END]);
                assertThat(caller.getInputStream().readAllBytes()).hasSize(Handshake.GREETING_END);
            }
            assertThatThrownBy(dialling::join).hasMessageContaining("what listens there is not jshmem");
        }
    }

    @Test
    void anInterruptEndsTheWaitForTheOthersAndFreesThePort() throws Exception {
        var thrown = new CompletableFuture<Throwable>();
        Thread zero = Thread.ofPlatform()
                .uncaughtExceptionHandler((_, failure) -> thrown.complete(failure))
                .start(() -> join(0, 2, timeout("0")));
        assertThat(zero.join(Duration.ofMillis(200))).isFalse();
        zero.interrupt();
        assertRefused(thrown.get(), "interrupted");
        Together.succeed(2, pe -> leave(join(pe, 2, PATIENT)));
    }

    @Test
    void twoHundredPesTakeJobsInTurnAtOnePort() {
        Together.succeed(200, pe -> {
            for (int job = 0; job < 2; job++) {
                TcpBootstrap member = join(pe, 200, PATIENT);
                member.publish("mine", new byte[] {(byte) (pe + job)});
                member.fence();
                assertThat(member.lookup((pe + 1) % 200, "mine")).containsExactly((pe + 1) % 200 + job);
                assertThat(member.localAddress().orElseThrow().isLoopbackAddress())
                        .isTrue();
                leave(member);
            }
        });
    }
}
