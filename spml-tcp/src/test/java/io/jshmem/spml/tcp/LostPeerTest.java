package io.jshmem.spml.tcp;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.spml.RemoteKey;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A connection is cut at each stage of its life. */
@Timeout(60)
class LostPeerTest {
    private static final int HANDSHAKE_FORTH = Handshake.GREETING_BYTES + Handshake.PROOF_BYTES;
    private static final int HANDSHAKE_BACK = Handshake.CHALLENGE_BYTES + 1;
    private static final int LONG = 300_000;

    private static long after(int handshake, long bytes) {
        return bytes < 0 ? Relay.NEVER : handshake + bytes;
    }

    /** Within the greeting, before and within the challenge, and before and within the proof. */
    @ParameterizedTest
    @CsvSource({"0, -1", "30, -1", "-1, 0", "-1, 20", "64, -1", "80, -1"})
    void aCutDuringTheHandshakeIsDialledAgain(long forth, long back) throws IOException {
        try (TestPe from = new TestPe(0, 2);
                TestPe to = new TestPe(1, 2);
                Relay relay = new Relay(to.address(), after(0, forth), after(0, back))) {
            assertThat(from.increment(from.find(1, relay.address()))).isZero();
            assertThat(to.memory.get(JAVA_LONG, 0)).isOne();
            assertThat(to.lost).isNull();
        }
    }

    @Test
    void aCutBeforeTheVerdictIsALossToTheOneThatGaveIt() throws IOException {
        try (TestPe from = new TestPe(0, 2);
                TestPe to = new TestPe(1, 2);
                Relay relay = new Relay(to.address(), Relay.NEVER, Handshake.CHALLENGE_BYTES)) {
            from.channel.put(from.find(1, relay.address()), 0, from.memory.asSlice(0, 8));
            assertThat(to.awaitLoss().pe()).isZero();
        }
    }

    /** The bytes count from the end of the handshake: before a frame, in its header, in a request's, and in the data. */
    @ParameterizedTest
    @CsvSource({
        "put, 0, -1",
        "put, 4, -1",
        "put, 20, -1",
        "put, 200000, -1",
        "put, 300096, -1",
        "put, -1, 0",
        "get, 20, -1",
        "get, -1, 4",
        "get, -1, 200000",
        "atomic, 36, -1",
        "atomic, -1, 12",
        "parcel, 1000, -1"
    })
    void aCutTransferNeverCountsAsDoneAndBothEndsNameTheOther(String what, long forth, long back) throws IOException {
        AtomicInteger parcels = new AtomicInteger();
        try (TestPe from = new TestPe(0, 2);
                TestPe to = new TestPe(1, 2);
                Relay relay = new Relay(to.address(), after(HANDSHAKE_FORTH, forth), after(HANDSHAKE_BACK, back))) {
            to.transport.listen(_ -> parcels.incrementAndGet());
            RemoteKey key = from.find(1, relay.address());
            MemorySegment local = from.memory.asSlice(0, LONG);
            assertThatThrownBy(() -> {
                        switch (what) {
                            case "put" -> from.channel.put(key, 0, local);
                            case "get" -> from.channel.get(key, 0, local);
                            case "atomic" -> from.increment(key);
                            default -> {
                                assertThat(from.transport.trySend(1, local.asSlice(0, 5000)))
                                        .isTrue();
                                from.until(() -> false, "an answer");
                            }
                        }
                        from.channel.quiet();
                    })
                    .isInstanceOfSatisfying(
                            PeerLostException.class,
                            lost -> assertThat(lost.pe()).isOne())
                    .hasMessageContaining("its connection to PE 0 broke");
            assertThat(to.awaitLoss().pe()).isZero();
            assertThat(parcels).hasValue(0);
            assertThatThrownBy(() -> from.increment(key)).isInstanceOf(PeerLostException.class);
        }
    }

    @Test
    void aPeWithNoConnectionToTheLostOneHearsWhoItWas() {
        try (TestPe first = new TestPe(0, 3);
                TestPe second = new TestPe(1, 3)) {
            try (TestPe third = new TestPe(2, 3)) {
                first.increment(first.find(second));
                second.increment(second.find(third));
            }
            assertThat(first.awaitLoss().pe()).isEqualTo(2);
        }
    }
}
