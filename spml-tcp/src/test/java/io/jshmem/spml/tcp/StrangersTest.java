package io.jshmem.spml.tcp;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.spi.spml.RemoteKey;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whoever does not know the secret gets nothing from PE 1, and afterwards PE 0 is served as if nothing had happened. */
@Timeout(60)
class StrangersTest {
    private final TestPe caller = new TestPe(0, 2);
    private final TestPe target = new TestPe(1, 2);
    private final List<Socket> strangers = new ArrayList<>();

    @AfterEach
    void closeAll() {
        strangers.forEach(Sockets::close);
        caller.close();
        target.close();
    }

    private void assertUndisturbed() {
        assertThat(target.counter("connections")).isZero();
        assertThat(target.counter("buffer-bytes")).isZero();
        assertThat(caller.increment(caller.find(target))).isZero();
        assertThat(target.lost).isNull();
    }

    private Socket stranger() throws IOException {
        Socket socket =
                new Socket(target.address().getAddress(), target.address().getPort());
        socket.setSoTimeout(30_000);
        strangers.add(socket);
        return socket;
    }

    /** How many bytes come before the other end hangs up. */
    private static int heard(Socket socket) throws IOException {
        int count = 0;
        try {
            while (socket.getInputStream().read() >= 0) {
                count++;
            }
        } catch (SocketException _) {
            // A reset, as bytes were left unread.
        }
        return count;
    }

    /** All that PE 0 says to PE 1, and hears, in a job that is the same as this one down to its id. */
    private static Relay recordAnIncrement() throws IOException {
        try (TestPe from = new TestPe(0, 2);
                TestPe to = new TestPe(1, 2);
                Relay relay = new Relay(to.address(), Relay.NEVER, Relay.NEVER)) {
            assertThat(from.increment(from.find(1, relay.address()))).isZero();
            return relay;
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 63, 64, 65, 5000})
    void noiseGetsNoAnswer(int length) throws IOException {
        byte[] noise = new byte[length];
        new Random(length).nextBytes(noise);
        Socket socket = stranger();
        socket.getOutputStream().write(noise);
        if (length < Handshake.GREETING_BYTES) {
            socket.shutdownOutput();
        }
        assertThat(heard(socket)).isZero();
        assertUndisturbed();
    }

    @Test
    @Tag("full")
    void aSilentCallerIsDroppedInTime() throws IOException {
        assertThat(heard(stranger())).isZero();
        assertUndisturbed();
    }

    @Test
    void aThousandIdleConnectionsKeepNobodyOutAndFewStayOpen() throws IOException {
        for (int i = 0; i < 1000; i++) {
            stranger();
        }
        for (Socket socket : strangers.subList(0, 1000 - Acceptor.MOST_SILENT)) {
            socket.setSoTimeout(5_000);
            assertThat(heard(socket)).isZero();
        }
        assertUndisturbed();
    }

    @Test
    void aReplayedConversationGetsAChallengeAndNoMore() throws IOException {
        Socket socket = stranger();
        byte[] recorded = recordAnIncrement().forth.toByteArray();
        socket.getOutputStream().write(recorded, 0, Handshake.GREETING_BYTES);
        assertThat(socket.getInputStream().readNBytes(Handshake.CHALLENGE_BYTES))
                .hasSize(Handshake.CHALLENGE_BYTES);
        socket.getOutputStream().write(Arrays.copyOfRange(recorded, Handshake.GREETING_BYTES, recorded.length));
        assertThat(heard(socket)).isZero();
        assertUndisturbed();
    }

    @Test
    void theSecretNeverTravels() throws IOException {
        Relay relay = recordAnIncrement();
        assertThat(relay.forth.toString(ISO_8859_1) + relay.back.toString(ISO_8859_1))
                .hasSizeGreaterThan(200)
                .doesNotContain(TestPe.SECRET.substring(0, 8));
        assertThat(new String(caller.transport.address(), ISO_8859_1)).doesNotContain(TestPe.SECRET.substring(0, 8));
    }

    /** Two jobs may be given the same secret, and a stale address may lead to another PE of the right job. */
    @ParameterizedTest
    @CsvSource({
        "another secret altogether, 42, 1",
        "the secret of the tests' own job, 43, 1",
        "the secret of the tests' own job, 42, 2"
    })
    void aPeOfAnotherJobIsTurnedAwayAndFindsItsOwnPeer(String secret, long job, int pe) {
        try (TestPe other = new TestPe(0, 3, secret, job);
                TestPe peer = new TestPe(pe, 3, secret, job)) {
            assertThat(other.increment(other.find(pe, target.address(), peer.address())))
                    .isZero();
            assertThat(peer.memory.get(JAVA_LONG, 0)).isOne();
        }
        assertUndisturbed();
    }

    @Test
    void aListenerThatReplaysAChallengeGetsNoProof() throws IOException {
        byte[] recorded = recordAnIncrement().back.toByteArray();
        try (ServerSocket impostor = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                TestPe dialler = new TestPe(0, 2, Map.of())) {
            RemoteKey key = dialler.find(1, (InetSocketAddress) impostor.getLocalSocketAddress());
            var sending = CompletableFuture.runAsync(() -> dialler.channel.put(key, 0, dialler.memory.asSlice(0, 8)));
            try (Socket socket = impostor.accept()) {
                assertThat(socket.getInputStream().readNBytes(Handshake.GREETING_BYTES))
                        .isNotEmpty();
                socket.getOutputStream().write(recorded);
                assertThat(heard(socket)).isZero();
            }
            sending.join();
            assertThat(dialler.counter("connections")).isZero();
        }
    }
}
