package io.jshmem.spark;

import io.jshmem.Shmem;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import scala.Tuple2;
import scala.reflect.ClassTag;

/**
 * Runs the partitions of an RDD as the PEs of one job.
 *
 * {@snippet :
 * JavaRDD<Long> totals = SparkShmem.mapPartitions(numbers, (shmem, partition) -> {
 *     long sum = 0;
 *     while (partition.hasNext()) sum += partition.next();
 *     return List.of(shmem.world().allReduce(Op.SUM, sum));
 * });
 * }
 */
public final class SparkShmem {
    /**
     * What each PE does.
     *
     * @param <T> the partition's elements
     * @param <R> the results, which Spark must be able to serialize
     */
    @FunctionalInterface
    public interface Task<T, R> extends Serializable {
        /** Returns this partition's results. The job ends on return, so they cannot use its arrays. */
        List<R> run(Shmem shmem, Iterator<T> partition) throws Exception;
    }

    private SparkShmem() {}

    /**
     * A barrier stage in which partition k is PE k, and whose partition k holds that PE's results in their order. Spark needs
     * a free slot for every partition. If a PE throws or its executor dies, all stop, and Spark runs the whole stage again.
     */
    public static <T, R> JavaRDD<R> mapPartitions(JavaRDD<T> rdd, Task<T, R> task) {
        return mapPartitions(rdd, Map.of(), task);
    }

    /** As {@link #mapPartitions(JavaRDD, Task)}, with settings for every PE, as for {@link Shmem.Builder#set}. */
    public static <T, R> JavaRDD<R> mapPartitions(JavaRDD<T> rdd, Map<String, String> settings, Task<T, R> task) {
        PeFunction<T, R> pe = new PeFunction<>(new LinkedHashMap<>(settings), Objects.requireNonNull(task, "task"));
        RDD<Tuple2<Integer, ArrayList<R>>> results =
                rdd.rdd().barrier().mapPartitions(pe, false, ClassTag.apply(Tuple2.class));
        // Spark retries a barrier stage only if a shuffle follows it, and refuses first() and take() on one without.
        return JavaPairRDD.fromJavaRDD(results.toJavaRDD())
                .partitionBy(new HashPartitioner(rdd.getNumPartitions()))
                .flatMap(result -> result._2().iterator());
    }
}
