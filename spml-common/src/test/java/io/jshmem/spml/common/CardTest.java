package io.jshmem.spml.common;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.UnregistrableException;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the plumbing makes of a {@link FakeCard}. */
class CardTest {
    private static final MemorySegment SEVEN = MemorySegment.ofArray(new long[] {7});

    private final FakeCard card = new FakeCard();
    private final MemorySegment words = Arena.ofAuto().allocate(JAVA_LONG, 2);
    private final RemoteKey key = card.unpackKey(0, register(words).packKey());
    private final Channel channel = card.openChannel();

    @AfterEach
    void close() {
        card.close();
    }

    private Registration register(MemorySegment part) {
        return card.register(Region.ofWindow(0, List.of(part), !part.isReadOnly()));
    }

    @Test
    void quietHoldsAtTheTarget() {
        for (int word = 0; word < 2; word++) {
            channel.put(key, word * 8L, SEVEN);
            assertThat(words.getAtIndex(JAVA_LONG, word))
                    .as("while the card has it")
                    .isZero();
            channel.quiet();
            assertThat(words.getAtIndex(JAVA_LONG, word)).isEqualTo(7);
        }
    }

    @Test
    void aFlagAfterAFenceFindsItsData() {
        channel.put(key, 0, SEVEN);
        channel.fence();
        channel.post(key, 8, AtomicOp.ADD, 8, 1);
        assertThat(words.toArray(JAVA_LONG)).containsExactly(7, 1);
    }

    @Test
    void aSignalFindsItsData() {
        channel.putSignal(key, 0, SEVEN, key, 8, AtomicOp.ADD, 1);
        assertThat(words.toArray(JAVA_LONG)).containsExactly(7, 1);
    }

    @Test
    void windowsThatACardMayNotPinAreLeftToTheRuntime(@TempDir Path folder) throws IOException {
        try (Arena arena = Arena.ofConfined();
                FileChannel file = FileChannel.open(Files.write(folder.resolve("file"), new byte[8]))) {
            Map.of(
                            "mapped file", file.map(FileChannel.MapMode.READ_ONLY, 0, 8, arena),
                            "read-only", words.asReadOnly(),
                            "too much to pin", arena.allocate(FakeCard.MOST_PINNED_BYTES + 1))
                    .forEach((reason, part) -> assertThatThrownBy(() -> register(part))
                            .isInstanceOf(UnregistrableException.class)
                            .hasMessageContaining(reason));
        }
    }
}
