package io.jshmem.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jshmem.runtime.control.Message.Blame;
import io.jshmem.spi.bootstrap.Bootstrap;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FramesTest {
    private static final List<Message> SAMPLES = List.of(
            new Message.Hello(1023),
            new Message.Join(Duration.ofMinutes(2), Duration.ofMillis(500), Duration.ofMinutes(1)),
            new Message.Publish(3, "spml.sm", new byte[] {0, -1, 7}),
            new Message.Fence(),
            new Message.Finish(),
            new Message.Leave(),
            new Message.Exit(-1),
            new Message.Threw(Blame.PEER, "a.B", "größer", "one\n\ttwo"),
            new Message.PeerFailed(2, ""),
            new Message.Stalled(true),
            new Message.Query(),
            new Message.Lookup(4, "segment"),
            new Message.TimedOut("2 s"),
            new Message.Refused("no room"),
            new Message.Waiting(Optional.of("barrierAll() at A.java:1")),
            new Message.Waiting(Optional.empty()));

    @Test
    void everyKindOfMessageComesBackAsItWasSent() throws IOException {
        assertThat(SAMPLES.stream().<Class<?>>map(Message::getClass).distinct())
                .containsExactlyInAnyOrder(Message.class.getPermittedSubclasses());
        for (Message message : SAMPLES) {
            assertThat(read(write(message)))
                    .isExactlyInstanceOf(message.getClass())
                    .usingRecursiveComparison()
                    .isEqualTo(message);
        }
    }

    @Test
    void theLargestValueAndAnyExceptionFit() throws IOException {
        byte[] value = new byte[Bootstrap.MAX_VALUE_BYTES];
        Message largest = new Message.Publish(0, "k".repeat(Bootstrap.MAX_KEY_LENGTH), value);
        assertThat(((Message.Publish) read(write(largest))).value()).hasSameSizeAs(value);

        String huge = "€".repeat(2_000_000);
        Message.Threw threw = (Message.Threw) read(write(new Message.Threw(Blame.PROGRAM, huge, huge, huge)));
        assertThat(threw.trace()).startsWith("€€€").endsWith(" [cut]");
    }

    @Test
    void anOversizedFrameIsRefusedByItsLengthAlone() {
        assertThatIOException()
                .isThrownBy(() -> read(new byte[] {0x7f, -1, -1, -1}))
                .withMessageContaining("the limit is " + Frames.MAX_BYTES);
    }

    @Test
    void cutOrGarbledBytesGiveAMessageOrAnIoException() throws IOException {
        Random random = new Random(7);
        for (Message message : SAMPLES) {
            byte[] frame = write(message);
            for (int length = 0; length < frame.length; length++) {
                byte[] cut = Arrays.copyOf(frame, length);
                assertThatIOException().isThrownBy(() -> read(cut));
            }
            for (int round = 0; round < 300; round++) {
                byte[] garbled = frame.clone();
                garbled[random.nextInt(garbled.length)] = (byte) random.nextInt();
                Throwable thrown = catchThrowable(() -> read(garbled));
                assertThat(thrown == null || thrown instanceof IOException)
                        .as("%s for %s", thrown, Arrays.toString(garbled))
                        .isTrue();
            }
        }
    }

    private static byte[] write(Message message) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Frames.write(message, new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    private static Message read(byte[] frame) throws IOException {
        return Frames.read(new DataInputStream(new ByteArrayInputStream(frame)));
    }
}
