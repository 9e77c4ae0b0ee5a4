package io.jshmem.bench.data;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.SplittableRandom;

/** Writes so many MB of sales in 10,000 cities. One note in ten is quoted, and one in fifty has a line break. */
public final class SalesCsv {
    private SalesCsv() {}

    public static void main(String[] args) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        try (Writer out = Files.newBufferedWriter(Path.of(args[0]))) {
            out.write("id,day,city,product,note,cents\n");
            for (long id = 0, left = Long.parseLong(args[1]) * 1_000_000; left > 0; id++) {
                String note = switch (random.nextInt(50)) {
                    case 0 -> "\"left at the door,\nas \"\"agreed\"\"\"";
                    case 1, 2, 3, 4 -> "\"paid in cash, no receipt\"";
                    default -> "delivered on time";
                };
                String row = id + "," + LocalDate.ofEpochDay(random.nextInt(18_000, 20_000)) + ",City "
                        + random.nextInt(10_000) + ",P" + random.nextInt(1_000_000) + "," + note + ","
                        + random.nextInt(100_000) + "\n";
                out.write(row);
                left -= row.length();
            }
        }
    }
}
