package io.jshmem.tck;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.spi.bootstrap.Bootstrap;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** A rule for bootstraps: what each PE publishes, and what it checks after a fence, given the job's true size. */
record Exchange(Rule rule, Consumer<Bootstrap> publish, ObjIntConsumer<Bootstrap> check) {
    private static final int[] SIZES = {0, 1, 2, 3, 255, 1025, 65_537, Bootstrap.MAX_VALUE_BYTES};
    private static final String STEM = "Az09.-".repeat(8).substring(0, Bootstrap.MAX_KEY_LENGTH - 1);
    private static final List<String> KEYS = List.of("k", "K", "k.1", "k-1", "k1", STEM + "a", STEM + "b");
    private static final Duration LATENESS = Duration.ofMillis(100);

    static final List<Exchange> ALL = List.of(
            new Exchange(
                    new Rule("BOOTSTRAP-1", "The PEs have the ranks from 0 to size - 1, each once."),
                    bootstrap -> publish(bootstrap, "rank", 8),
                    (bootstrap, pes) -> {
                        assertEquals(pes, bootstrap.size(), "size(), beside the number from peCounts()");
                        assertTrue(bootstrap.rank() >= 0 && bootstrap.rank() < pes, "rank " + bootstrap.rank());
                        lookUp(bootstrap, "rank", 8);
                    }),
            new Exchange(
                    new Rule("BOOTSTRAP-2", "A value of any bytes, from empty to the largest, arrives as published."),
                    bootstrap -> Arrays.stream(SIZES).forEach(size -> publish(bootstrap, "size." + size, size)),
                    (bootstrap, _) -> Arrays.stream(SIZES).forEach(size -> lookUp(bootstrap, "size." + size, size))),
            new Exchange(
                    new Rule("BOOTSTRAP-3", "Keys up to the longest are told apart, also by case."),
                    bootstrap -> KEYS.forEach(key -> publish(bootstrap, key, 16)),
                    (bootstrap, _) -> KEYS.forEach(key -> lookUp(bootstrap, key, 16))),
            new Exchange(
                    new Rule("BOOTSTRAP-4", "A fence waits for the last PE."),
                    bootstrap -> {
                        if (bootstrap.rank() == bootstrap.size() - 1) {
                            LockSupport.parkNanos(LATENESS.toNanos());
                        }
                        publish(bootstrap, "late", 16);
                    },
                    (bootstrap, _) -> lookUp(bootstrap, "late", 16)),
            new Exchange(
                    new Rule("BOOTSTRAP-5", "Any threads may look up at once, also what earlier fences covered."),
                    bootstrap -> publish(bootstrap, "threads", 2000),
                    (bootstrap, _) -> fromThreads(bootstrap)));

    private static byte[] value(int pe, String key, int size) {
        return new Noise(31L * key.hashCode() + pe).next(size).toArray(JAVA_BYTE);
    }

    private static void publish(Bootstrap bootstrap, String key, int size) {
        bootstrap.publish(key, value(bootstrap.rank(), key, size));
    }

    private static void lookUp(Bootstrap bootstrap, String key, int size) {
        for (int pe = 0; pe < bootstrap.size(); pe++) {
            assertArrayEquals(
                    value(pe, key, size),
                    bootstrap.lookup(pe, key),
                    "PE " + bootstrap.rank() + ": the value " + key + " of PE " + pe);
        }
    }

    private static void fromThreads(Bootstrap bootstrap) {
        Runnable lookUps = () -> {
            for (int round = 0; round < 5; round++) {
                lookUp(bootstrap, "threads", 2000);
                lookUp(bootstrap, "rank", 8);
            }
        };
        IntStream.range(0, 3)
                .mapToObj(_ ->
                        CompletableFuture.runAsync(lookUps, Thread.ofPlatform().daemon()::start))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
