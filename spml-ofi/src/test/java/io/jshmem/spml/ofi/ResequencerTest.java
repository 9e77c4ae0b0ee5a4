package io.jshmem.spml.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.os.Unchecked;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResequencerTest {
    @Test
    void shuffledMessagesComeOutInOrderThoughTheirBufferIsReused() {
        List<Long> numbers = IntStream.range(0, 500).mapToObj(Long::valueOf).toList();
        List<Long> shuffled = new ArrayList<>(numbers);
        Collections.shuffle(shuffled, new Random(1));
        List<Long> seen = new ArrayList<>();
        Resequencer order = new Resequencer((address, _) -> seen.add(Unchecked.MEMORY.get(JAVA_LONG, address)));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(JAVA_LONG);
            for (long number : shuffled) {
                buffer.set(JAVA_LONG, 0, number);
                order.accept(number, buffer.address(), Long.BYTES);
            }
        }
        assertThat(seen).isEqualTo(numbers);
    }
}
