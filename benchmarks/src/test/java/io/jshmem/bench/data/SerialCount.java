package io.jshmem.bench.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What {@link TeamCount} does, as plain Java on one thread. */
public final class SerialCount {
    private SerialCount() {}

    @SuppressWarnings("StringSplitter")
    public static void main(String[] args) throws IOException {
        Map<String, Long> counts = new HashMap<>();
        try (Stream<String> lines = Files.lines(Path.of(args[0]))) {
            lines.forEach(line -> {
                for (String word : line.split(" ")) {
                    counts.merge(word, 1L, Long::sum);
                }
            });
        }
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(10)
                .forEach(IO::println);
    }
}
