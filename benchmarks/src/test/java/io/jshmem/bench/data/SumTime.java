package io.jshmem.bench.data;

import io.jshmem.data.ExactSum;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/** Times a dot product through {@link ExactSum}, in alternation with a plain loop over the same arrays. */
public final class SumTime {
    private static final int PAIRS = 15;
    private static final int ELEMENTS_A_TRIAL = 20_000_000;

    private SumTime() {}

    public static void main(String[] args) {
        compare("10,000 Gaussians", 10_000, 1);
        compare("10 million Gaussians", 10_000_000, 1);
        compare("10,000 spread over 2^60", 10_000, 60);
        compare("10,000 spread over 2^1000", 10_000, 1000);
    }

    private static void compare(String name, int length, int exponents) {
        SplittableRandom random = new SplittableRandom(1);
        double[] a = DoubleStream.generate(random::nextGaussian).limit(length).toArray();
        double[] b = DoubleStream.generate(() -> Math.scalb(random.nextGaussian(), random.nextInt(exponents)))
                .limit(length)
                .toArray();
        double[] ratios = new double[2 * PAIRS];
        double[] exact = new double[ratios.length];
        double answer = plain(a, b);
        for (int pair = 0; pair < ratios.length; pair++) {
            exact[pair] = nanosEach(
                    length,
                    answer,
                    () -> new ExactSum().addProducts(a, b, 0, length).value());
            ratios[pair] = nanosEach(length, answer, () -> plain(a, b)) / exact[pair];
        }
        // The first half warms up.
        Arrays.sort(ratios, PAIRS, ratios.length);
        Arrays.sort(exact, PAIRS, exact.length);
        System.out.printf(
                Locale.ROOT,
                "%-26s ratio %.2f (from %.2f to %.2f), %.2f ns an element%n",
                name,
                ratios[PAIRS + PAIRS / 2],
                ratios[PAIRS],
                ratios[2 * PAIRS - 1],
                exact[PAIRS + PAIRS / 2]);
    }

    private static double plain(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    private static double nanosEach(int length, double answer, DoubleSupplier dot) {
        long start = System.nanoTime();
        for (int done = 0; done < ELEMENTS_A_TRIAL; done += length) {
            if (Math.abs(dot.getAsDouble() / answer - 1) > 1e-9) {
                throw new IllegalStateException("The two sums differ");
            }
        }
        return (double) (System.nanoTime() - start) / ELEMENTS_A_TRIAL;
    }
}
