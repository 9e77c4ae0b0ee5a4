package io.jshmem.bench.data;

import io.jshmem.Shmem;
import io.jshmem.data.Halo;
import io.jshmem.data.Partition;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Prints the microseconds of an update in which each of two PEs gets 1,000 ghosts from every tenth of the other's. */
public final class HaloTime {
    private static final int GHOSTS = 1000;
    private static final int UPDATES = 2000;
    private static final int WARM_UP_TRIALS = 40;
    private static final int TRIALS = 9;

    private HaloTime() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            Partition partition = Partition.blocks(shmem.world(), 2 * 10 * GHOSTS);
            long theirs = partition.start(1 - shmem.myPe());
            Halo halo = Halo.of(
                    partition,
                    LongStream.range(0, GHOSTS).map(i -> theirs + 10 * i).toArray());
            double[] local = new double[halo.length()];
            double[] micros = new double[WARM_UP_TRIALS + TRIALS];
            for (int trial = 0; trial < micros.length; trial++) {
                Arrays.fill(local, 0, partition.count(), trial);
                shmem.barrierAll();
                long start = System.nanoTime();
                for (int i = 0; i < UPDATES; i++) {
                    halo.update(local);
                }
                micros[trial] = (System.nanoTime() - start) / 1e3 / UPDATES;
                if (local[halo.length() - 1] != trial) {
                    throw new IllegalStateException("A ghost is stale");
                }
            }
            Arrays.sort(micros, WARM_UP_TRIALS, micros.length);
            if (shmem.myPe() == 0) {
                System.out.println(micros[WARM_UP_TRIALS + TRIALS / 2]);
            }
        });
    }
}
