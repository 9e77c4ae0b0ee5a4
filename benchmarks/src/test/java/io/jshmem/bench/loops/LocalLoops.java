package io.jshmem.bench.loops;

import io.jshmem.Access;
import io.jshmem.RemoteDoubles;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Locale;

/** Sums an array again and again, as a user would write it. The times include the interpreter's and the JIT's. */
public final class LocalLoops {
    private static final int LENGTH = 1 << 16;
    private static final int PASSES = 8000;

    private LocalLoops() {}

    public static void main(String[] args) {
        String row = args[0];
        Shmem.run(shmem -> {
            SymmetricDoubles a = shmem.allocateDoubles(LENGTH);
            a.fill(Math.PI);
            if (row.equals("after-window")) {
                readAWindowOfTwoParts(shmem);
            }
            long start = System.nanoTime();
            long sum = 0;
            for (int pass = 0; pass < PASSES; pass++) {
                switch (row) {
                    case "lambda" -> {
                        for (long i = 0; i < a.length(); i++) sum += Double.doubleToRawLongBits(a.get(i));
                    }
                    case "int-index" -> sum += sumByInt(a);
                    case "remote-length" -> sum += sumOfView(a.on(0));
                    default -> sum += sumByLong(a);
                }
            }
            report(row, System.nanoTime() - start, sum);
        });
    }

    private static void report(String row, long nanos, long sum) {
        double[] plain = new double[LENGTH];
        Arrays.fill(plain, Math.PI);
        long start = System.nanoTime();
        long expected = 0;
        for (int pass = 0; pass < PASSES; pass++) {
            expected += sumOfJavaArray(plain);
        }
        double plainNanos = (double) (System.nanoTime() - start);
        if (sum != expected) {
            throw new AssertionError("the sums differ");
        }
        double elements = (double) LENGTH * PASSES;
        IO.println(String.format(
                Locale.ROOT,
                "%-14s ratio %.2f   jshmem %.2f ns   Java array %.2f ns",
                row,
                plainNanos / nanos,
                nanos / elements,
                plainNanos / elements));
    }

    /** The sums are of bits, since the latency of a floating-point add would hide the cost of the access. */
    private static long sumOfJavaArray(double[] a) {
        long sum = 0;
        for (int i = 0; i < a.length; i++) sum += Double.doubleToRawLongBits(a[i]);
        return sum;
    }

    private static long sumByLong(SymmetricDoubles a) {
        long sum = 0;
        for (long i = 0; i < a.length(); i++) sum += Double.doubleToRawLongBits(a.get(i));
        return sum;
    }

    private static long sumByInt(SymmetricDoubles a) {
        long sum = 0;
        for (int i = 0; i < a.length(); i++) sum += Double.doubleToRawLongBits(a.get(i));
        return sum;
    }

    private static long sumOfView(RemoteDoubles a) {
        long sum = 0;
        for (long i = 0; i < a.length(); i++) sum += Double.doubleToRawLongBits(a.get(i));
        return sum;
    }

    private static void readAWindowOfTwoParts(Shmem shmem) {
        Arena arena = Arena.ofAuto();
        SymmetricDoubles window = shmem.expose(Access.READ_WRITE, arena.allocate(LENGTH, 8), arena.allocate(LENGTH, 8))
                .doubles();
        for (long i = 0; i < window.length(); i++) window.set(i, window.get(i) + 1);
    }
}
