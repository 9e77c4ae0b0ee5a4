import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricLongs;
import java.util.Arrays;

/**
 * EP from the NAS Parallel Benchmarks: each PE turns its part of one random stream into Gaussian pairs, and two
 * reductions add up what they found. The sums must match the published ones.
 *
 * <pre>./jshmem run -n 4 examples/NasEp.java [S|A]</pre>
 */
public record NasEp(String size, long pairs, double publishedX, double publishedY) implements Program {
    private static final long SEED = 271_828_183;
    private static final long MULTIPLIER = 1_220_703_125;
    private static final long MODULUS = 1L << 46;
    private static final double TOLERANCE = 1e-8;
    private static final int ANNULI = 10;

    public static void main(String[] args) {
        String size = args.length > 0 ? args[0] : "S";
        Shmem.run(
                switch (size) {
                    case "S", "s" -> new NasEp("S", 1L << 24, -3.247834652034740e3, -6.958407078382297e3);
                    case "A", "a" -> new NasEp("A", 1L << 28, -4.295875165629892e3, -1.580732573678431e4);
                    default -> throw new IllegalArgumentException("The class must be S or A, not " + size);
                });
    }

    @Override
    public void run(Shmem shmem) {
        int me = shmem.myPe();
        SymmetricDoubles sums = shmem.allocateDoubles(2);
        SymmetricLongs counts = shmem.allocateLongs(ANNULI);

        tally(pairs * me / shmem.nPes(), pairs * (me + 1) / shmem.nPes(), sums, counts);
        // In place, and with no barrier first: a collective waits for each member's data.
        shmem.world().allReduce(Op.SUM, sums, sums);
        shmem.world().allReduce(Op.SUM, counts, counts);

        String found = "sx = " + sums.get(0) + ", sy = " + sums.get(1);
        if (!(near(sums.get(0), publishedX) && near(sums.get(1), publishedY))) {
            throw new IllegalStateException(found + ", but NAS gives " + publishedX + " and " + publishedY);
        }
        if (me == 0) {
            IO.println("Gaussian pairs in each square annulus: " + Arrays.toString(counts.toArray()));
            IO.println("Verified: class " + size + ", " + found);
        }
    }

    /** Marsaglia's polar method, on the pairs numbered from {@code from} up to {@code to}. */
    private static void tally(long from, long to, SymmetricDoubles sums, SymmetricLongs counts) {
        long random = times(SEED, power(MULTIPLIER, 2 * from));
        double sumX = 0;
        double sumY = 0;
        for (long pair = from; pair < to; pair++) {
            random = times(random, MULTIPLIER);
            double x = 2.0 * random / MODULUS - 1;
            random = times(random, MULTIPLIER);
            double y = 2.0 * random / MODULUS - 1;
            double radiusSquared = x * x + y * y;
            if (radiusSquared <= 1) {
                double scale = Math.sqrt(-2 * Math.log(radiusSquared) / radiusSquared);
                sumX += x * scale;
                sumY += y * scale;
                int annulus = (int) (Math.max(Math.abs(x), Math.abs(y)) * scale);
                counts.set(annulus, counts.get(annulus) + 1);
            }
        }
        sums.set(0, sumX);
        sums.set(1, sumY);
    }

    /** The product may overflow, but its low 46 bits are right. */
    private static long times(long a, long b) {
        return (a * b) & (MODULUS - 1);
    }

    private static long power(long base, long exponent) {
        return exponent == 0 ? 1 : times(exponent % 2 == 0 ? 1 : base, power(times(base, base), exponent / 2));
    }

    private static boolean near(double value, double published) {
        return Math.abs((value - published) / published) <= TOLERANCE;
    }
}
