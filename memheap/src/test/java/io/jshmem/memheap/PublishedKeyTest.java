package io.jshmem.memheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.ComponentException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PublishedKeyTest {
    static IntStream seeds() {
        return IntStream.range(0, 10);
    }

    private static PublishedKey randomKey(Random random) {
        List<byte[]> keys = Stream.generate(() -> {
                    byte[] key = new byte[random.nextInt(60)];
                    random.nextBytes(key);
                    return key;
                })
                .limit(random.nextInt(4))
                .toList();
        return new PublishedKey(random.nextLong(1L << 40), random.nextLong(1L << 50), 1 << random.nextInt(4), keys);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void comesBackAsItWent(int seed) {
        PublishedKey key = randomKey(new Random(seed));
        assertThat(PublishedKey.unpack(key.pack())).usingRecursiveComparison().isEqualTo(key);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void isRefusedAtAnyOtherLength(int seed) {
        byte[] packed = randomKey(new Random(seed)).pack();
        IntStream.range(0, packed.length + 9)
                .filter(length -> length != packed.length)
                .forEach(length -> assertRefused(Arrays.copyOf(packed, length)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void isRefusedWithAnyByteGarbled(int seed) {
        Random random = new Random(seed);
        byte[] packed = randomKey(random).pack();
        for (int at = 0; at < packed.length; at++) {
            byte[] garbled = packed.clone();
            garbled[at] ^= (byte) random.nextInt(1, 256);
            assertRefused(garbled);
        }
    }

    private static void assertRefused(byte[] bytes) {
        assertThatThrownBy(() -> PublishedKey.unpack(bytes))
                .isInstanceOf(ComponentException.class)
                .hasMessageStartingWith("the key ");
    }
}
