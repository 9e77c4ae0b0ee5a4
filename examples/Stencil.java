import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Shmem;

/**
 * The star stencil of the Parallel Research Kernels, on a square grid cut into strips of rows. The strips are plain
 * Java arrays, and the halos travel by mail.
 *
 * <pre>./jshmem run -n 4 examples/Stencil.java [SIZE [SWEEPS]]</pre>
 */
public record Stencil(int size, int sweeps) implements Program {
    private static final int RADIUS = 2;
    private static final double NEAR_WEIGHT = 1.0 / (2 * RADIUS);
    private static final double FAR_WEIGHT = NEAR_WEIGHT / 2;
    private static final double TOLERANCE = 1e-8;

    public static void main(String[] args) {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 1000;
        int sweeps = args.length > 1 ? Integer.parseInt(args[1]) : 50;
        Shmem.run(new Stencil(size, sweeps));
    }

    @Override
    public void run(Shmem shmem) {
        int me = shmem.myPe();
        int pes = shmem.nPes();
        int smallest = Math.max(RADIUS * pes, 2 * RADIUS + 1);
        if (size < smallest || sweeps < 1) {
            throw new IllegalArgumentException("SIZE must be at least " + smallest + ", and SWEEPS at least 1");
        }
        int firstRow = size * me / pes;
        int rows = size * (me + 1) / pes - firstRow;

        // Row r of the strip is in[RADIUS + r], with RADIUS halo rows above and below.
        double[][] in = new double[rows + 2 * RADIUS][size];
        double[][] out = new double[rows][size - 2 * RADIUS];
        for (int r = 0; r < rows; r++) {
            for (int column = 0; column < size; column++) {
                in[RADIUS + r][column] = firstRow + r + column;
            }
        }
        // The grid's own border is read, never computed.
        int fromRow = me == 0 ? RADIUS : 0;
        int toRow = me == pes - 1 ? rows - RADIUS : rows;
        Mailbox<double[]> halos = shmem.world().newMailbox(double[].class);

        long start = System.nanoTime();
        for (int sweep = 0; sweep < sweeps; sweep++) {
            exchangeHalos(shmem, in, rows, halos);
            sweep(in, out, fromRow, toRow);
        }
        shmem.barrierAll();
        long millis = (System.nanoTime() - start) / 1_000_000;

        // The input rises by 1 along each axis, so every sweep adds 2 to every interior point.
        double sum = 0;
        double worst = 0;
        for (int r = fromRow; r < toRow; r++) {
            for (double point : out[r]) {
                sum += Math.abs(point);
                worst = Math.max(worst, Math.abs(point - 2.0 * sweeps));
            }
        }
        double mean = shmem.world().allReduce(Op.SUM, sum) / Math.pow(size - 2 * RADIUS, 2);
        worst = shmem.world().allReduce(Op.MAX, worst);
        if (!(worst <= TOLERANCE)) {
            throw new IllegalStateException("A point is off by " + worst + "; the mean is " + mean);
        }
        if (me == 0) {
            System.out.printf("%d sweeps of %d x %d points on %d PEs in %d ms%n", sweeps, size, size, pes, millis);
            IO.println("Verified: the mean of the interior is " + mean);
        }
    }

    /** Sends the strip's outer rows to the PEs above and below, and receives theirs into the halo rows. */
    private void exchangeHalos(Shmem shmem, double[][] in, int rows, Mailbox<double[]> halos) {
        int above = shmem.myPe() - 1;
        int below = shmem.myPe() + 1;
        for (int k = 0; k < RADIUS; k++) {
            if (above >= 0) halos.send(above, in[RADIUS + k]);
            if (below < shmem.nPes()) halos.send(below, in[rows + k]);
        }
        for (int k = 0; k < RADIUS; k++) {
            if (above >= 0) halos.receive(above, in[k], 0);
            if (below < shmem.nPes()) halos.receive(below, in[RADIUS + rows + k], 0);
        }
    }

    private static void sweep(double[][] in, double[][] out, int fromRow, int toRow) {
        for (int r = fromRow; r < toRow; r++) {
            int centre = RADIUS + r;
            addNear(out[r], in[centre - 1], in[centre], in[centre + 1]);
            addFar(out[r], in[centre - 2], in[centre], in[centre + 2]);
        }
        for (int r = 0; r < out.length; r++) {
            increment(in[RADIUS + r]);
        }
    }

    /**
     * {@code out[c]} is column {@code c + 2}. The JIT must assume that the arrays may be one, so it vectorises a loop
     * only if no read lies behind the write, the loop is short, and it reads no two neighbours in one array.
     */
    private static void addNear(double[] out, double[] up, double[] row, double[] down) {
        for (int c = 0; c < out.length; c++) {
            out[c] += NEAR_WEIGHT * (row[c + 3] - row[c + 1] + down[c + 2] - up[c + 2]);
        }
    }

    private static void addFar(double[] out, double[] up, double[] row, double[] down) {
        for (int c = 0; c < out.length; c++) {
            out[c] += FAR_WEIGHT * (row[c + 4] - row[c] + down[c + 2] - up[c + 2]);
        }
    }

    private static void increment(double[] row) {
        for (int c = 0; c < row.length; c++) {
            row[c] += 1;
        }
    }
}
