import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Team;
import io.jshmem.data.Halo;
import io.jshmem.data.Partition;
import io.jshmem.data.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A square matrix whose rows are spread over a team, for {@code ConjugateGradient.java}. */
final class SparseMatrix {
    private static final String BANNER = "(?i).*matrix\\s+coordinate\\s+(real|integer)\\s+(general|symmetric)\\s*";

    private record Entry(int row, int column, double value) {}

    private final Partition rows;
    private final Halo halo;
    private final int[] slots;
    private final int[] localRows;
    private final double[] values;

    /** Each row is summed in the order of its columns, wherever its entries were read. */
    private SparseMatrix(Partition rows, List<Entry> entries) {
        this.rows = rows;
        entries.sort(Comparator.comparingInt(Entry::row)
                .thenComparingInt(Entry::column)
                .thenComparingDouble(Entry::value));
        halo = Halo.of(rows, entries.stream().mapToInt(Entry::column).toArray());
        slots = halo.slots();
        localRows = entries.stream().mapToInt(e -> rows.offset(e.row)).toArray();
        values = entries.stream().mapToDouble(Entry::value).toArray();
    }

    /** Collective. Reads a Matrix Market file. */
    static SparseMatrix read(Team team, Path file) throws IOException {
        List<String> head; // The banner and the comments. The line of sizes follows.
        try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
            head = lines.takeWhile(line -> line.isBlank() || line.contains("%")).toList();
        }
        require(
                !head.isEmpty() && head.getFirst().matches(BANNER),
                file,
                "must be plain text that starts as: %%MatrixMarket matrix coordinate real symmetric");
        Entry sizes;
        try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
            sizes = parse(file, lines.skip(head.size()).findFirst().orElse(""), Integer.MAX_VALUE);
        }
        require(sizes.row == sizes.column, file, "holds no square matrix");
        boolean mirrored = head.getFirst().matches("(?i).*symmetric.*");
        Partition rows = Partition.blocks(team, sizes.row + 1);
        List<Entry> mine = new ArrayList<>();
        Mailbox<Entry> mail = team.newMailbox(Entry.class);
        mail.onReceive((_, entry) -> mine.add(entry));
        long[] read = {0};
        try (Stream<String> lines =
                TextFiles.of(file).skipHeader(head.size() + 1).lines(team)) {
            lines.filter(line -> !line.isBlank())
                    .map(line -> parse(file, line, sizes.row))
                    .forEach(e -> {
                        require(
                                !mirrored || e.row >= e.column,
                                file,
                                "is symmetric, and so may have no entry above the diagonal");
                        mail.send(rows.owner(e.row), e);
                        if (mirrored && e.row != e.column) {
                            mail.send(
                                    rows.owner(e.column), new Entry(/* row= */ e.column, /* column= */ e.row, e.value));
                        }
                        read[0]++;
                    });
        }
        mail.destroy();
        long entries = team.allReduce(Op.SUM, read[0]);
        require(
                entries == (long) sizes.value,
                file,
                "has " + entries + " entries, and announces " + (long) sizes.value);
        return new SparseMatrix(rows, mine);
    }

    Partition rows() {
        return rows;
    }

    /** This PE's elements, with room for the ghosts that a product needs. */
    double[] vector(double value) {
        double[] vector = new double[halo.length()];
        Arrays.fill(vector, value);
        return vector;
    }

    void multiply(double[] in, double[] out) {
        halo.update(in);
        Arrays.fill(out, 0);
        for (int i = 0; i < slots.length; i++) {
            out[localRows[i]] += values[i] * in[slots[i]];
        }
    }

    private static Entry parse(Path file, String line, int last) {
        try {
            String[] f = line.strip().split("\\s+", 3);
            Entry e = new Entry(Integer.parseInt(f[0]) - 1, Integer.parseInt(f[1]) - 1, Double.parseDouble(f[2]));
            require(Math.min(e.row, e.column) >= 0 && Math.max(e.row, e.column) <= last, file, "is too small for it");
            return e;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IllegalArgumentException(file + ": \"" + line + "\" is not a row, a column and a value of it", e);
        }
    }

    private static void require(boolean holds, Path file, String problem) {
        if (!holds) {
            throw new IllegalArgumentException(file + " " + problem);
        }
    }
}
