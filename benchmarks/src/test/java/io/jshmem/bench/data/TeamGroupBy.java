package io.jshmem.bench.data;

import io.jshmem.Shmem;
import io.jshmem.data.CsvFiles;
import io.jshmem.data.DistributedMap;
import java.nio.file.Path;
import java.util.Map;

/** Prints the ten cities with the largest sales in a file of {@link SalesCsv}. */
public final class TeamGroupBy {
    private TeamGroupBy() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            DistributedMap<String, Long> sums =
                    DistributedMap.create(shmem.world(), String.class, Long.class, Long::sum);
            CsvFiles.of(Path.of(args[0]))
                    .rows(shmem.world(), "city", "cents")
                    .forEach(row -> sums.put(row.get(0), Long.parseLong(row.get(1))));
            var top = sums.top(10, Map.Entry.<String, Long>comparingByValue().reversed());
            if (shmem.myPe() == 0) {
                top.forEach(IO::println);
            }
        });
    }
}
