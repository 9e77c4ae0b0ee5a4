import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jshmem.Mailbox;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.Checkpoint;
import io.jshmem.data.ExactSum;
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

/**
 * Solves Ax = b, where A is a symmetric positive definite matrix in a Matrix Market file, and b is all ones. Every 100
 * steps it saves its state in FOLDER, and it starts from there if it can. The answer has the same bits on any number of
 * PEs, also after a restart on another number.
 *
 * <pre>./jshmem run -n 4 examples/ConjugateGradient.java MATRIX.mtx FOLDER</pre>
 */
public record ConjugateGradient(Path file, Path folder) implements Program {
    private record Entry(int row, int column, double value) {}

    public static void main(String[] args) {
        if (args.length != 2) {
            throw new IllegalArgumentException("Usage: ConjugateGradient MATRIX.mtx FOLDER");
        }
        Shmem.run(new ConjugateGradient(Path.of(args[0]), Path.of(args[1])));
    }

    @Override
    public void run(Shmem shmem) throws IOException {
        Matrix a = new Matrix(shmem.world(), file);
        double[] x = a.vector(0);
        double[] r = a.vector(1);
        double[] p = a.vector(1);
        double[] q = a.vector(0);
        Checkpoint state = Checkpoint.in(shmem.world(), folder)
                .add("x", a.rows, x)
                .add("r", a.rows, r)
                .add("p", a.rows, p);
        long step = state.restore().orElse(0);
        long n = a.rows.length();
        for (double rr = a.dot(r, r); rr > 1e-20 * n && step < 100 * n; ) {
            a.multiply(p, q);
            double alpha = rr / a.dot(p, q);
            addScaled(x, x, alpha, p);
            addScaled(r, r, -alpha, q);
            double next = a.dot(r, r);
            addScaled(p, r, next / rr, p);
            rr = next;
            if (++step % 100 == 0) {
                state.save(step);
            }
        }

        a.multiply(x, q);
        Arrays.setAll(q, i -> q[i] - 1);
        double residual = Math.sqrt(a.dot(q, q) / n);
        if (!(residual < 1e-6)) {
            throw new IllegalStateException("The residual is " + residual
                    + ". Is the matrix positive definite, and was " + folder + " saved from it?");
        }
        String norm = Double.toHexString(a.dot(x, x));
        if (shmem.myPe() == 0) {
            System.out.println("Verified: " + step + " steps, residual " + residual + ", x.x = " + norm);
        }
    }

    private static void addScaled(double[] sum, double[] u, double scale, double[] v) {
        for (int i = 0; i < sum.length; i++) {
            sum[i] = u[i] + scale * v[i];
        }
    }

    /** This PE's rows. Each is summed in the order of its columns, wherever its entries were read. */
    private static final class Matrix {
        final Partition rows;
        private final Halo halo;
        private final int[] slots;
        private final int[] localRows;
        private final double[] values;

        Matrix(Team team, Path file) throws IOException {
            List<String> head; // The banner and the comments. The line of sizes follows.
            try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
                head = lines.takeWhile(line -> line.isBlank() || line.contains("%"))
                        .toList();
            }
            if (head.isEmpty()
                    || !head.getFirst().matches(".*coordinate\\s+(real|integer)\\s+(general|symmetric)\\s*")) {
                throw new IOException(file + " must start as: %%MatrixMarket matrix coordinate real symmetric");
            }
            try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
                rows = Partition.blocks(
                        team, parse(lines.skip(head.size()).findFirst().orElse("")).row + 1);
            }
            boolean mirrored = head.getFirst().contains("symmetric");
            List<Entry> entries = new ArrayList<>();
            Mailbox<Entry> mail = team.newMailbox(Entry.class);
            mail.onReceive((_, entry) -> entries.add(entry));
            try (Stream<String> lines =
                    TextFiles.of(file).skipHeader(head.size() + 1).lines(team)) {
                lines.filter(line -> !line.isBlank()).map(Matrix::parse).forEach(e -> {
                    mail.send(rows.owner(e.row), e);
                    if (mirrored && e.row != e.column) {
                        mail.send(rows.owner(e.column), new Entry(/* row= */ e.column, /* column= */ e.row, e.value));
                    }
                });
            }
            mail.destroy();
            entries.sort(Comparator.comparingInt(Entry::row)
                    .thenComparingInt(Entry::column)
                    .thenComparingDouble(Entry::value));
            halo = Halo.of(rows, entries.stream().mapToInt(Entry::column).toArray());
            slots = halo.slots();
            localRows =
                    entries.stream().mapToInt(e -> (int) (e.row - rows.start())).toArray();
            values = entries.stream().mapToDouble(Entry::value).toArray();
        }

        private static Entry parse(String line) {
            String[] f = line.strip().split("\\s+", -1);
            if (f.length != 3) {
                throw new IllegalArgumentException("\"" + line + "\" is not a row, a column and a value");
            }
            return new Entry(Integer.parseInt(f[0]) - 1, Integer.parseInt(f[1]) - 1, Double.parseDouble(f[2]));
        }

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

        double dot(double[] u, double[] v) {
            return new ExactSum().addProducts(u, v, 0, rows.count()).total(rows.team());
        }
    }
}
