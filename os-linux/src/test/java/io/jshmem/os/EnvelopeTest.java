package io.jshmem.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
    @Test
    void onlyIntactBytesOfTheRightFormatOpen() {
        Random random = new Random(1);
        for (int length = 0; length < 70; length++) {
            byte[] contents = new byte[length];
            random.nextBytes(contents);
            byte[] sealed = Envelope.seal(Envelope.start('x', length).put(contents));
            assertThat(Envelope.open('x', sealed)).contains(ByteBuffer.wrap(contents));
            assertThat(Envelope.open('y', sealed)).isEmpty();
            for (int at = 0; at < sealed.length; at++) {
                byte[] garbled = sealed.clone();
                garbled[at] ^= (byte) random.nextInt(1, 256);
                assertThat(Envelope.open('x', garbled)).isEmpty();
                assertThat(Envelope.open('x', Arrays.copyOf(sealed, at))).isEmpty();
            }
        }
    }
}
