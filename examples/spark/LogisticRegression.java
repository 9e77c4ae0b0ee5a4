import io.jshmem.Op;
import io.jshmem.spark.SparkShmem;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Logistic regression by gradient descent inside Spark. All iterations run in one stage, and each is one all-reduce, where
 * Spark alone needs a broadcast and a job for each. It takes a file in LIBSVM's format, and the number of PEs.
 */
public final class LogisticRegression {
    /** A label of 0 or 1, and the features that are not zero. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Point(double label, int[] indices, double[] values) implements Serializable {
        /** From a line such as {@code 1 3:0.5 17:2}, whose features count from 1. */
        static Point parse(String line) {
            String[] words = line.strip().split("[\\s:]+", -1);
            int[] indices = new int[words.length / 2];
            double[] values = new double[indices.length];
            Arrays.setAll(indices, i -> Integer.parseInt(words[2 * i + 1]) - 1);
            Arrays.setAll(values, i -> Double.parseDouble(words[2 * i + 2]));
            return new Point(Double.parseDouble(words[0]) > 0 ? 1 : 0, indices, values);
        }

        void addGradient(double[] weights, double[] gradient) {
            double margin = 0;
            for (int i = 0; i < indices.length; i++) {
                margin += weights[indices[i]] * values[i];
            }
            double error = 1 / (1 + Math.exp(-margin)) - label;
            for (int i = 0; i < indices.length; i++) {
                gradient[indices[i]] += error * values[i];
            }
        }
    }

    private LogisticRegression() {}

    /** Each partition is a PE, so Spark needs a free slot for each. */
    public static double[] train(JavaRDD<Point> points, int features, int iterations) {
        JavaRDD<double[]> result = SparkShmem.mapPartitions(points, (shmem, partition) -> {
            List<Point> mine = new ArrayList<>();
            partition.forEachRemaining(mine::add);
            double step = 1.0 / shmem.world().allReduce(Op.SUM, (long) mine.size());
            double[] weights = new double[features];
            double[] gradient = new double[features];
            for (int iteration = 0; iteration < iterations; iteration++) {
                mine.forEach(point -> point.addGradient(weights, gradient));
                shmem.world().allReduce(Op.SUM, gradient);
                for (int i = 0; i < features; i++) {
                    weights[i] -= step * gradient[i];
                    gradient[i] = 0;
                }
            }
            return shmem.myPe() == 0 ? List.of(weights) : List.of();
        });
        return result.first();
    }

    public static void main(String[] args) {
        if (args.length != 2) {
            throw new IllegalArgumentException("Usage: LogisticRegression FILE PES");
        }
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("LogisticRegression"))) {
            JavaRDD<Point> points = spark.textFile(args[0])
                    .filter(line -> !line.isBlank())
                    .map(Point::parse)
                    .repartition(Integer.parseInt(args[1]));
            int features = 1
                    + points.map(point -> Arrays.stream(point.indices()).max().orElse(0))
                            .reduce(Math::max);
            System.out.println(Arrays.toString(train(points, features, 100)));
        }
    }
}
