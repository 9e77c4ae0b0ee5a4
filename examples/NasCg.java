import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.Partition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The kernel CG of the NAS Parallel Benchmarks: an eigenvalue of a random sparse matrix, by inverse iteration with
 * conjugate gradients. Each PE holds a run of the rows. Those reach nearly every column, so each product begins by
 * collecting the whole vector.
 *
 * <pre>./jshmem run -n 4 examples/NasCg.java [S|A]</pre>
 */
public record NasCg(int n, int nonzeros, double shift, double published) implements Program {
    private static final int ITERATIONS = 15;
    private static final int CG_STEPS = 25;
    private static final double SMALLEST_SCALE = 0.1;

    public static void main(String[] args) {
        String size = args.length > 0 ? args[0] : "S";
        Shmem.run(
                switch (size) {
                    case "S" -> new NasCg(1400, 7, 10, 8.5971775078648);
                    case "A" -> new NasCg(14_000, 11, 20, 17.130235054029);
                    default -> throw new IllegalArgumentException("The class must be S or A, not " + size);
                });
    }

    @Override
    public void run(Shmem shmem) {
        Team team = shmem.world();
        Matrix a = generate(Partition.blocks(team, n));
        double[] x = new double[a.rows];
        Arrays.fill(x, 1);
        team.sync();

        long start = System.nanoTime();
        double zeta = 0;
        double residual = 0;
        for (int iteration = 0; iteration < ITERATIONS; iteration++) {
            double[] z = new double[a.rows];
            residual = solve(team, a, x, z);
            zeta = shift + 1 / dot(team, x, z);
            combine(x, 0, 1 / Math.sqrt(dot(team, z, z)), z);
        }
        long millis = (System.nanoTime() - start) / 1_000_000;

        if (!(Math.abs(zeta - published) <= 1e-10 * published)) {
            throw new IllegalStateException("Zeta is " + zeta + ", and should be " + published);
        }
        if (team.myPe() == 0) {
            IO.println("Last residual " + residual);
            IO.println(n + " rows in " + millis + " ms, with " + a.nanos / 1_000_000 + " ms in the kernel");
            IO.println(String.format(Locale.ROOT, "Verified: zeta is %.9f", zeta));
        }
    }

    /** Collective. Improves z, which starts at 0, towards Az = x, and returns the residual's norm. */
    private static double solve(Team team, Matrix a, double[] x, double[] z) {
        double[] r = x.clone();
        double[] p = x.clone();
        double[] q = new double[x.length];
        double rho = dot(team, r, r);
        for (int step = 0; step < CG_STEPS; step++) {
            a.multiply(team, p, q);
            double alpha = rho / dot(team, p, q);
            combine(z, 1, alpha, p);
            combine(r, 1, -alpha, q);
            double previous = rho;
            rho = dot(team, r, r);
            combine(p, rho / previous, 1, r);
        }
        a.multiply(team, z, q);
        combine(q, 1, -1, x);
        return Math.sqrt(dot(team, q, q));
    }

    /** Sets u to au + bv. */
    private static void combine(double[] u, double a, double b, double[] v) {
        for (int i = 0; i < u.length; i++) {
            u[i] = a * u[i] + b * v[i];
        }
    }

    /** Collective. Hot loops have methods of their own, so that the JIT does not compile jshmem's calls along with them. */
    private static double dot(Team team, double[] u, double[] v) {
        return team.allReduce(Op.SUM, localDot(u, v));
    }

    private static double localDot(double[] u, double[] v) {
        double sum = 0;
        for (int i = 0; i < u.length; i++) {
            sum += u[i] * v[i];
        }
        return sum;
    }

    /** This PE's rows of the sum of n outer products, each of a random sparse vector, with a falling scale. */
    private Matrix generate(Partition rows) {
        @SuppressWarnings("ArrayRecordComponent")
        record Term(int[] places, double[] values, double factor) {}
        List<List<Term>> terms =
                Stream.<List<Term>>generate(ArrayList::new).limit(rows.count()).toList();
        Generator random = new Generator();
        int entries = rows.count();
        for (int i = 0; i < n; i++) {
            int[] places = new int[nonzeros + 1];
            double[] values = new double[nonzeros + 1];
            int count = draw(random, i, places, values);
            for (int k = 0; k < count; k++) {
                int row = places[k] - (int) rows.start();
                if (row >= 0 && row < rows.count()) {
                    double scale = Math.pow(SMALLEST_SCALE, (double) i / n);
                    terms.get(row).add(new Term(Arrays.copyOf(places, count), values, scale * values[k]));
                    entries += count;
                }
            }
        }
        Matrix a = new Matrix(rows.count(), n, entries);
        double[] dense = new double[n];
        BitSet used = new BitSet(n);
        for (int row = 0; row < a.rows; row++) {
            dense[(int) rows.start() + row] = SMALLEST_SCALE - shift;
            for (Term term : terms.get(row)) {
                for (int k = 0; k < term.places.length; k++) {
                    dense[term.places[k]] += term.factor * term.values[k];
                    used.set(term.places[k]);
                }
            }
            a.takeRow(row, dense, used);
        }
        return a;
    }

    /** Draws vector i, whose own place holds 0.5, and returns its number of nonzeros. */
    private int draw(Generator random, int i, int[] places, double[] values) {
        int count = 0;
        while (count < nonzeros) {
            values[count] = random.next();
            places[count] = (int) (random.next() * 2 * Integer.highestOneBit(n - 1));
            if (places[count] < n && indexOf(places, places[count]) == count) {
                count++;
            }
        }
        places[count] = i;
        int own = indexOf(places, i);
        values[own] = 0.5;
        return Math.max(count, own + 1);
    }

    private static int indexOf(int[] places, int place) {
        int index = 0;
        while (places[index] != place) {
            index++;
        }
        return index;
    }

    /** The benchmarks' linear congruential generator, modulo 2^46. CG drops its first number. */
    private static final class Generator {
        private static final long MULTIPLIER = 1_220_703_125;
        private long state = 314_159_265 * MULTIPLIER;

        double next() {
            state = state * MULTIPLIER & (1L << 46) - 1;
            return state * 0x1p-46;
        }
    }

    /** Compressed sparse rows. */
    private static final class Matrix {
        final int rows;
        private final int[] starts;
        private final int[] columns;
        private final double[] values;
        private final double[] whole;
        long nanos;

        Matrix(int rows, int width, int mostEntries) {
            this.rows = rows;
            starts = new int[rows + 1];
            columns = new int[mostEntries];
            values = new double[mostEntries];
            whole = new double[width];
        }

        /** Appends a row, and clears the two arguments that hold it. */
        void takeRow(int row, double[] dense, BitSet used) {
            int end = starts[row];
            for (int column = used.nextSetBit(0); column >= 0; column = used.nextSetBit(column + 1)) {
                columns[end] = column;
                values[end++] = dense[column];
                dense[column] = 0;
            }
            starts[row + 1] = end;
            used.clear();
        }

        /** Collective. */
        void multiply(Team team, double[] vector, double[] product) {
            team.collect(whole, vector);
            long start = System.nanoTime();
            multiplyWhole(product);
            nanos += System.nanoTime() - start;
        }

        private void multiplyWhole(double[] product) {
            for (int row = 0; row < rows; row++) {
                product[row] = rowTimesWhole(row);
            }
        }

        private double rowTimesWhole(int row) {
            double sum = 0;
            for (int k = starts[row], end = starts[row + 1]; k < end; k++) {
                sum += values[k] * whole[columns[k]];
            }
            return sum;
        }
    }
}
