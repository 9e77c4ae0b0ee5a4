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
            shmem.barrierAll();
            if (row.equals("after_window")) {
                readAWindowOfTwoParts(shmem);
            }
            if (shmem.myPe() > 0) {
                return;
            }
            long start = System.nanoTime();
            long sum = 0;
            for (int pass = 0; pass < PASSES; pass++) {
                switch (row) {
                    case "lambda" -> {
                        for (long i = 0; i < a.length(); i++) sum += Double.doubleToRawLongBits(a.get(i));
                    }
                    case "int_index" -> sum += sumByInt(a);
                    case "remote_view" -> sum += sumOfView(a.on(1));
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
        IO.println(sample("java_array", plainNanos / elements));
        IO.println(sample("loop_" + row, nanos / elements));
    }

    private static String sample(String name, double nanos) {
        return String.format(Locale.ROOT, "%s %2$.3f ns # %2$.3f %2$.3f", name, nanos);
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
