package io.jshmem.bench.net;

import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;

/** For {@code benchmarks/ofi-beside-ucx}: prints how many gets, puts of 1 MiB and histogram updates two PEs do a second. */
public final class NetworkTimes {
    private static final int WARM_ROUNDS = 10;
    private static final int ROUNDS = 5;
    private static final int BINS = 1 << 17;

    private NetworkTimes() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            SymmetricLongs source = shmem.allocateLongs(BINS);
            SymmetricLongs target = shmem.allocateLongs(BINS);
            report(shmem, "get", 5_000, count -> {
                for (int i = 0; i < count && shmem.myPe() == 0; i++) {
                    var _ = target.on(1).get(0);
                }
            });
            report(shmem, "put_1MiB", 60, count -> {
                for (int i = 0; i < count && shmem.myPe() == 0; i++) {
                    target.on(1).put(0, source);
                }
            });
            SplittableRandom random = new SplittableRandom(shmem.myPe());
            report(shmem, "histogram", 700_000, count -> {
                for (int i = 0; i < count; i++) {
                    int bin = random.nextInt(2 * BINS);
                    target.on(bin & 1).add(bin >> 1, 1);
                }
            });
        });
    }

    private static void report(Shmem shmem, String name, int count, IntConsumer work) {
        double[] rates = new double[ROUNDS];
        for (int round = -WARM_ROUNDS; round < ROUNDS; round++) {
            shmem.barrierAll();
            long start = System.nanoTime();
            work.accept(count);
            shmem.barrierAll();
            rates[Math.max(round, 0)] = count * 1e9 / (System.nanoTime() - start);
        }
        Arrays.sort(rates);
        if (shmem.myPe() == 0) {
            System.out.println(name + " " + shmem.transportTo(1) + " " + Math.round(rates[ROUNDS / 2]));
        }
    }
}
