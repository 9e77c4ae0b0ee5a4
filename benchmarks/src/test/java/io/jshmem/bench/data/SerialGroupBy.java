package io.jshmem.bench.data;

import io.jshmem.shaded.fastcsv.reader.CsvReader;
import io.jshmem.shaded.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** What {@link TeamGroupBy} does, with FastCSV and a {@code HashMap} on one thread. */
public final class SerialGroupBy {
    private SerialGroupBy() {}

    public static void main(String[] args) throws IOException {
        Map<String, Long> sums = new HashMap<>();
        try (CsvReader<CsvRecord> csv = CsvReader.builder().ofCsvRecord(Path.of(args[0]))) {
            Iterator<CsvRecord> rows = csv.iterator();
            List<String> header = rows.next().getFields();
            int city = header.indexOf("city");
            int cents = header.indexOf("cents");
            rows.forEachRemaining(
                    row -> sums.merge(row.getField(city), Long.parseLong(row.getField(cents)), Long::sum));
        }
        sums.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(10)
                .forEach(IO::println);
    }
}
