package io.jshmem.bench.jmh;

import io.jshmem.Cmp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricBytes;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricInts;
import io.jshmem.SymmetricLongs;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** Scalar operations on a mapped peer, each through a new view. None may allocate. */
public class HotPath extends Defaults {
    private static final int LENGTH = 256;

    // Fields and not constants, so that the JIT must keep the checks on them.
    private int target = 1;
    private long index = 17;
    private long value = 42;

    private Shmem shmem;
    private SymmetricBytes bytes;
    private SymmetricInts ints;
    private SymmetricLongs longs;
    private SymmetricDoubles doubles;

    @Setup
    public void startJob() {
        job = new BackgroundJob(2, pe -> {
            SymmetricBytes peBytes = pe.allocateBytes(LENGTH);
            SymmetricInts peInts = pe.allocateInts(LENGTH);
            SymmetricLongs peLongs = pe.allocateLongs(LENGTH);
            SymmetricDoubles peDoubles = pe.allocateDoubles(LENGTH);
            if (pe.myPe() == 0) {
                shmem = pe;
                bytes = peBytes;
                ints = peInts;
                longs = peLongs;
                doubles = peDoubles;
            }
        });
    }

    @Benchmark
    public long localGet() {
        return longs.get(index);
    }

    @Benchmark
    public boolean test() {
        return longs.test(index, Cmp.EQ, value);
    }

    @Benchmark
    public void put() {
        longs.on(target).put(index, value);
    }

    @Benchmark
    public void putByte() {
        bytes.on(target).put(index, (byte) value);
    }

    @Benchmark
    public void putQuiet() {
        longs.on(target).put(index, value);
        shmem.quiet();
    }

    @Benchmark
    public long get() {
        return longs.on(target).get(index);
    }

    @Benchmark
    public double getDouble() {
        return doubles.on(target).get(index);
    }

    @Benchmark
    public long fetchAdd() {
        return longs.on(target).fetchAdd(index, value);
    }

    @Benchmark
    public int fetchAddInt() {
        return ints.on(target).fetchAdd(index, 1);
    }

    @Benchmark
    public double fetchAddDouble() {
        return doubles.on(target).fetchAdd(index, 1.0);
    }

    @Benchmark
    public long compareSwap() {
        return longs.on(target).compareSwap(index, 0, 0);
    }

    @Benchmark
    public long swap() {
        return longs.on(target).swap(index, value);
    }

    @Benchmark
    public void xor() {
        longs.on(target).xor(index, value);
    }
}
