package io.jshmem.spark;

import io.jshmem.Rendezvous;
import io.jshmem.Shmem;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.BarrierTaskInfo;
import scala.Function1;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;

/** One task of the barrier stage. Its results are one record, under the PE's number, so that the shuffle keeps their order. */
record PeFunction<T, R>(Map<String, String> settings, SparkShmem.Task<T, R> task)
        implements Function1<Iterator<T>, Iterator<Tuple2<Integer, ArrayList<R>>>>, Serializable {
    @Override
    public Iterator<Tuple2<Integer, ArrayList<R>>> apply(Iterator<T> partition) {
        BarrierTaskContext context = BarrierTaskContext.get();
        BarrierTaskInfo[] tasks = context.getTaskInfos();
        int pe = context.partitionId();
        ArrayList<R> results = new ArrayList<>();
        try (TaskWatch watch = new TaskWatch(context)) {
            Shmem.Builder builder =
                    Shmem.builder().join(Rendezvous.through(pe, tasks.length, hostOf(tasks[pe]), watch::allGather));
            settings.forEach(builder::set);
            builder.run(shmem -> {
                watch.joined(shmem);
                results.addAll(Objects.requireNonNull(
                        task.run(shmem, CollectionConverters.asJava(partition)),
                        "The task returned null. Return List.of() for no results."));
            });
        }
        return Iterator.single(new Tuple2<>(pe, results));
    }

    /** Spark gives an executor's address as host:port. */
    private static InetAddress hostOf(BarrierTaskInfo task) {
        try {
            return InetAddress.getByName(task.address().replaceFirst(":\\d+$", ""));
        } catch (UnknownHostException e) {
            throw new UncheckedIOException("Cannot resolve this executor's address, " + task.address(), e);
        }
    }
}
