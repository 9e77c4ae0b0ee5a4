package io.jshmem.it.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Shows that a column's bursts are batched, or with {@code runtime.batching} off that they are not. */
public final class BatchCountCases {
    private BatchCountCases() {}

    @MinPes(2)
    static void theCountersShowTheBatches(Shmem shmem) {
        int operations = 30_000;
        SymmetricLongs counter = shmem.allocateLongs(1);
        Map<String, Long> before = shmem.counters();
        for (int i = 0; i < operations && shmem.myPe() == 0; i++) {
            counter.on(shmem.nPes() - 1).add(0, 1);
        }
        shmem.barrierAll();
        ToLongFunction<String> rise = name -> shmem.counters().get(name) - before.get(name);
        if (shmem.myPe() == 0 && !Boolean.getBoolean("matrix.unbatched")) {
            assertThat(rise.applyAsLong("runtime.batch.operations")).isBetween(operations / 2L, (long) operations);
            assertThat(rise.applyAsLong("runtime.batch.batches")).isBetween(1L, operations / 4L);
        } else {
            assertEquals(0, rise.applyAsLong("runtime.batch.operations"));
        }
        assertEquals(operations, counter.on(shmem.nPes() - 1).get(0));
        counter.free();
    }
}
