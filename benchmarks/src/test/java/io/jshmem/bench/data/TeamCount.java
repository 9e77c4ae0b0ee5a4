package io.jshmem.bench.data;

import io.jshmem.Shmem;
import io.jshmem.data.DistributedMap;
import io.jshmem.data.TextFiles;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A word count, as a user would first write it. */
public final class TeamCount {
    private TeamCount() {}

    @SuppressWarnings("StringSplitter")
    public static void main(String[] args) {
        Shmem.run(shmem -> {
            DistributedMap<String, Long> counts =
                    DistributedMap.create(shmem.world(), String.class, Long.class, Long::sum);
            try (Stream<String> lines = TextFiles.of(Path.of(args[0])).lines(shmem.world())) {
                lines.forEach(line -> {
                    for (String word : line.split(" ")) {
                        counts.put(word, 1L);
                    }
                });
            }
            var top = counts.top(10, Map.Entry.<String, Long>comparingByValue().reversed());
            if (shmem.myPe() == 0) {
                top.forEach(IO::println);
            }
        });
    }
}
