import io.jshmem.spark.SparkHome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * The example's regression as Spark's own libraries do it, by a broadcast and a treeAggregate for each iteration. It takes
 * the numbers of weights, points, iterations and rounds, prints both sides' times, and fails unless their weights agree.
 */
public final class SparkRegression {
    private static final int FEATURES_A_POINT = 20;
    private static final double ROUNDING = 1e-12;

    private SparkRegression() {}

    public static void main(String[] args) {
        int features = Integer.parseInt(args[0]);
        int count = Integer.parseInt(args[1]);
        int iterations = Integer.parseInt(args[2]);
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("regression"))) {
            JavaRDD<LogisticRegression.Point> points = spark.parallelize(List.of(1, 2), 2)
                    .flatMap(seed -> points(seed, features, count / 2).iterator())
                    .cache();
            // A barrier stage finds no slots until the executors are up, and Spark would try again only after 15 s.
            SparkHome.awaitExecutors(spark);
            points.count();
            for (int round = 0; round < Integer.parseInt(args[3]); round++) {
                double[] ours = timed("jshmem", () -> LogisticRegression.train(points, features, iterations));
                double[] sparks = timed("treeAggregate", () -> train(spark, points, features, iterations));
                double largest = Arrays.stream(sparks).map(Math::abs).max().orElseThrow();
                double apart = IntStream.range(0, features)
                        .mapToDouble(i -> Math.abs(ours[i] - sparks[i]))
                        .max()
                        .orElseThrow();
                if (!(largest > 0 && apart <= ROUNDING * largest)) {
                    throw new AssertionError("Weights of up to " + largest + " differ by " + apart);
                }
                System.out.printf(Locale.ROOT, "the weights agree to %.0e of the largest%n", apart / largest);
            }
        }
    }

    /** As in MLlib, a task makes its own zero, so that none is shipped with it. */
    private static double[] train(
            JavaSparkContext spark, JavaRDD<LogisticRegression.Point> points, int features, int iterations) {
        double step = 1.0 / points.count();
        double[] weights = new double[features];
        for (int iteration = 0; iteration < iterations; iteration++) {
            Broadcast<double[]> shared = spark.broadcast(weights.clone());
            double[] gradient = points.treeAggregate(
                    new double[0],
                    (sum, point) -> {
                        double[] whole = sum.length == 0 ? new double[features] : sum;
                        point.addGradient(shared.value(), whole);
                        return whole;
                    },
                    SparkRegression::add);
            shared.destroy(false);
            for (int i = 0; i < features; i++) {
                weights[i] -= step * gradient[i];
            }
        }
        return weights;
    }

    private static double[] add(double[] a, double[] b) {
        if (a.length == 0) {
            return b;
        }
        for (int i = 0; i < b.length; i++) {
            a[i] += b[i];
        }
        return a;
    }

    /** Even features speak for the label 1, and odd ones against. */
    private static List<LogisticRegression.Point> points(int seed, int features, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        List<LogisticRegression.Point> points = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int[] indices = random.ints(FEATURES_A_POINT, 0, features).toArray();
            double[] values = random.doubles(FEATURES_A_POINT).toArray();
            double margin = IntStream.range(0, FEATURES_A_POINT)
                    .mapToDouble(k -> indices[k] % 2 == 0 ? values[k] : -values[k])
                    .sum();
            points.add(new LogisticRegression.Point(margin + random.nextGaussian() > 0 ? 1 : 0, indices, values));
        }
        return points;
    }

    private static double[] timed(String name, Supplier<double[]> work) {
        long start = System.nanoTime();
        double[] result = work.get();
        System.out.printf(Locale.ROOT, "%s %.2f s, ", name, (System.nanoTime() - start) / 1e9);
        return result;
    }
}
