package io.jshmem.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Cmp;
import io.jshmem.Op;
import io.jshmem.Shmem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** A Spark application. It takes the number of slots, and the scenes to play. */
public final class Scenes {
    private Scenes() {}

    public static void main(String[] args) throws Exception {
        int slots = Integer.parseInt(args[0]);
        SparkConf conf = new SparkConf().setAppName("scenes").set("spark.stage.maxConsecutiveAttempts", "2");
        // Spark looks for slots again this often, while a lost executor is replaced.
        conf.set("spark.scheduler.barrier.maxConcurrentTasksCheck.interval", "1s");
        try (JavaSparkContext spark = new JavaSparkContext(conf)) {
            SparkHome.awaitExecutors(spark);
            JavaRDD<Integer> numbers =
                    spark.parallelize(IntStream.range(0, 10 * slots).boxed().toList(), slots);
            for (String scene : List.of(args).subList(1, args.length)) {
                switch (scene) {
                    case "sums" -> {}
                    case "throws" -> aTaskThrows(numbers);
                    case "cancelled" -> theJobIsCancelled(numbers);
                    case "killed" -> anExecutorIsKilled(numbers);
                    default -> throw new IllegalArgumentException(scene);
                }
                sumsOnEverySlot(numbers, slots);
                System.out.println(scene + " passed");
            }
        }
    }

    /** A barrier stage starts only when every slot is free. The task also looks for threads that earlier jobs left. */
    private static void sumsOnEverySlot(JavaRDD<Integer> numbers, int slots) {
        JavaRDD<String> results =
                SparkShmem.mapPartitions(numbers, Map.of("memheap.size", "1M"), (shmem, partition) -> {
                    List<Integer> mine = new ArrayList<>();
                    partition.forEachRemaining(mine::add);
                    long total = shmem.world()
                            .allReduce(Op.SUM, mine.stream().mapToLong(n -> n).sum());
                    long watches = Thread.getAllStackTraces().keySet().stream()
                            .filter(thread -> thread.getName().equals("jshmem-spark-watch"))
                            .count();
                    assertThat(watches).isBetween(1L, (long) slots);
                    return List.of(
                            "PE " + shmem.myPe() + " from " + mine.getFirst(), total + " over " + shmem.transportTo(0));
                });
        long total = 5L * slots * (10 * slots - 1);
        assertThat(results.glom().collect())
                .isEqualTo(IntStream.range(0, slots)
                        .mapToObj(pe -> List.of("PE " + pe + " from " + 10 * pe, total + " over sm"))
                        .toList());
    }

    private static void aTaskThrows(JavaRDD<Integer> numbers) {
        JavaRDD<Object> failing = SparkShmem.mapPartitions(numbers, (shmem, _) -> {
            if (shmem.myPe() == 1) {
                throw new IOException("no such mesh");
            }
            return waitForEver(shmem);
        });
        assertThatThrownBy(failing::collect).hasMessageContaining("no such mesh");
    }

    private static void theJobIsCancelled(JavaRDD<Integer> numbers) throws Exception {
        String cue = Path.of("waiting-" + System.nanoTime()).toAbsolutePath().toString();
        JavaFutureAction<List<Object>> job = SparkShmem.mapPartitions(numbers, (shmem, _) -> {
                    shmem.barrierAll();
                    Files.writeString(Path.of(cue), "");
                    return waitForEver(shmem);
                })
                .collectAsync();
        for (int look = 0; look < 6000 && !job.isDone() && !Files.exists(Path.of(cue)); look++) {
            Thread.sleep(10);
        }
        assertThat(Path.of(cue)).exists();
        assertThat(job.cancel(false)).isTrue();
    }

    private static void anExecutorIsKilled(JavaRDD<Integer> numbers) {
        JavaRDD<Integer> attempts = SparkShmem.mapPartitions(numbers, (shmem, _) -> {
            int attempt = TaskContext.get().stageAttemptNumber();
            shmem.barrierAll();
            if (attempt == 0 && shmem.myPe() == 1) {
                Runtime.getRuntime().halt(137);
            }
            shmem.barrierAll();
            return List.of(attempt);
        });
        assertThat(attempts.collect()).containsExactly(1, 1);
    }

    private static List<Object> waitForEver(Shmem shmem) {
        return List.of(shmem.allocateLongs(1).waitUntil(0, Cmp.EQ, 1));
    }
}
