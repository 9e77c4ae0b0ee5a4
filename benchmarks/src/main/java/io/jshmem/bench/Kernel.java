package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricLongs;
import java.util.ArrayList;
import java.util.List;

/** One PE's side of a test: its arrays, its timed loop and its check. The constructor is collective. */
abstract class Kernel {
    static final long CACHE_LINE = 64;

    final Shmem shmem;
    final int me;
    final int pes;
    private final List<SymmetricArray<?>> arrays = new ArrayList<>();

    Kernel(Shmem shmem) {
        this.shmem = shmem;
        this.me = shmem.myPe();
        this.pes = shmem.nPes();
    }

    /** The timed loop. {@code n} is even and at least 2. Whatever it fetches must reach {@link #isCorrect}. */
    abstract void run(long n);

    /**
     * Collective and untimed: whether this PE holds what the loops must have left. A fast wrong answer is worthless,
     * and work whose result is checked cannot be optimised away.
     *
     * @param total the iterations of all runs together
     * @param last the iterations of the last run
     */
    abstract boolean isCorrect(long total, long last);

    /** The fewest iterations in a run. One that ends with a collective needs enough that the JIT sees its loop as hot. */
    long shortestRun() {
        return 2;
    }

    /** Collective. */
    void free() {
        arrays.forEach(SymmetricArray::free);
    }

    /** Has {@link #free} release the array. */
    final <S extends SymmetricArray<S>> S owned(S array) {
        arrays.add(array);
        return array;
    }

    /** A word on a cache line of its own. */
    final SymmetricLongs word() {
        return longs(CACHE_LINE / Long.BYTES);
    }

    final SymmetricLongs longs(long length) {
        return owned(shmem.allocateLongs(length, CACHE_LINE));
    }

    final SymmetricDoubles destination(long bytes) {
        return owned(shmem.allocateDoubles(bytes / Double.BYTES, CACHE_LINE));
    }

    /** A buffer that holds {@link #sourceValue} of this PE throughout. */
    final SymmetricDoubles source(long bytes) {
        SymmetricDoubles source = destination(bytes);
        source.fill(sourceValue(me));
        return source;
    }

    static double sourceValue(int pe) {
        return 1.0 + pe;
    }

    static boolean holdsOnly(SymmetricDoubles array, double value) {
        for (long i = 0; i < array.length(); i++) {
            if (array.get(i) != value) {
                return false;
            }
        }
        return true;
    }

    /** 0 + 1 + ... + (n - 1) for an even n, wrapping as a running sum does. */
    static long sumBelow(long n) {
        return n / 2 * (n - 1);
    }
}
