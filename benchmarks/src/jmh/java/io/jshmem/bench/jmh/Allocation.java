package io.jshmem.bench.jmh;

import io.jshmem.Shmem;
import io.jshmem.SymmetricBytes;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The allocator's cost as a fragmented heap fills. The job has one PE, so no barrier hides that cost. */
public class Allocation extends Defaults {
    private static final int MAX_BYTES = 1024;

    @Param({"100", "10000", "100000"})
    public int liveArrays;

    private final SplittableRandom random = new SplittableRandom(1);
    private Shmem shmem;
    private SymmetricBytes[] live;

    @Setup
    public void fragmentHeap() {
        job = new BackgroundJob(1, pe -> shmem = pe);
        live = new SymmetricBytes[liveArrays];
        SymmetricBytes[] holes = new SymmetricBytes[liveArrays];
        for (int i = 0; i < liveArrays; i++) {
            live[i] = allocate();
            holes[i] = allocate();
        }
        for (SymmetricBytes hole : holes) {
            hole.free();
        }
    }

    /** Frees one array at random, and allocates one of a random size. */
    @Benchmark
    public void replaceOne() {
        int victim = random.nextInt(liveArrays);
        live[victim].free();
        live[victim] = allocate();
    }

    private SymmetricBytes allocate() {
        return shmem.allocateBytes(1 + random.nextInt(MAX_BYTES));
    }
}
