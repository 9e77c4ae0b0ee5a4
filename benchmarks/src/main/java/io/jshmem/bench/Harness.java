package io.jshmem.bench;

import io.jshmem.Op;
import io.jshmem.Shmem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** Times tests as {@code peer/bench.c} does, once the JIT has finished with them. Every method is collective. */
final class Harness {
    private static final int TRIALS = 7;
    private static final long MAX_ITERATIONS = 1L << 28;
    private static final long MILLISECOND = 1_000_000;

    /** Warm-up runs are short, so that the JIT compiles whole methods and not only the loop that it is caught in. */
    private static final long WARM_UP_TRIAL_NANOS = MILLISECOND / 10;

    private static final long WARM_UP_SLICE_NANOS = 100 * MILLISECOND;
    private static final int CALM_SLICES = 2;
    private static final long CALM_COMPILE_MILLIS = 2;

    /** The shortest acceptable trial, and a bound on the warm-up. */
    record Effort(long trialNanos, int maxWarmUpSlices) {
        static final Effort FULL = new Effort(40 * MILLISECOND, 50);
    }

    private final Shmem shmem;
    private final Effort effort;

    Harness(Shmem shmem, Effort effort) {
        this.shmem = shmem;
        this.effort = effort;
    }

    /** Returns the test's output line, or throws if it computed a wrong result. */
    String measure(Benchmark benchmark) {
        Kernel kernel = benchmark.setUp().apply(shmem);
        Trials trials = new Trials(kernel, shmem.myPe() == 0 || benchmark.drivers() == Benchmark.Drivers.ALL_PES);
        warmUp(trials);
        long n = calibrate(trials);
        double[] values = new double[TRIALS];
        for (int i = 0; i < TRIALS; i++) {
            values[i] = benchmark.value((double) trials.time(n) / n, shmem.nPes());
        }
        if (!kernel.isCorrect(trials.iterations, n)) {
            throw new IllegalStateException(benchmark.name() + " gave a wrong result on PE " + shmem.myPe());
        }
        kernel.free();
        Arrays.sort(values);
        return String.format(
                Locale.ROOT,
                "%s %.3f %s # %.3f %.3f",
                benchmark.name(),
                values[TRIALS / 2],
                benchmark.metric().unit,
                values[0],
                values[TRIALS - 1]);
    }

    /** Runs the kernel until no PE's compiler has had work for a while. */
    private void warmUp(Trials trials) {
        long n = trials.kernel.shortestRun();
        int calm = 0;
        for (int slice = 0; slice < effort.maxWarmUpSlices() && calm < CALM_SLICES; slice++) {
            long before = compileMillis();
            long sliceEnd = System.nanoTime() + WARM_UP_SLICE_NANOS;
            do {
                if (trials.time(n) < WARM_UP_TRIAL_NANOS && n < MAX_ITERATIONS) {
                    n *= 2;
                }
            } while (fromPe0(sliceEnd - System.nanoTime()) > 0);
            long compiling = shmem.world().allReduce(Op.MAX, compileMillis() - before);
            calm = compiling <= CALM_COMPILE_MILLIS ? calm + 1 : 0;
        }
    }

    @SuppressWarnings("IdentityBinaryExpression") // Each call is a trial of its own.
    private long calibrate(Trials trials) {
        long n = trials.kernel.shortestRun();
        // Ask twice, so that one stall cannot end it early.
        while (n < MAX_ITERATIONS && (trials.time(n) < effort.trialNanos() || trials.time(n) < effort.trialNanos())) {
            n *= 2;
        }
        return n;
    }

    /** The compiler threads' time on a core. The JVM's own figure leaves out a compilation that is still under way. */
    private static long compileMillis() {
        long nanos = 0;
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path thread : threads) {
                try {
                    if (Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
                        nanos += Long.parseLong(
                                Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
                    }
                } catch (IOException _) {
                    // The thread has ended.
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return nanos / MILLISECOND;
    }

    private long fromPe0(long value) {
        return shmem.world().broadcast(value, 0);
    }

    /** The runs of one kernel. */
    private final class Trials {
        private final Kernel kernel;
        private final boolean drives;
        private long iterations;

        Trials(Kernel kernel, boolean drives) {
            this.kernel = kernel;
            this.drives = drives;
        }

        /** Runs n iterations, and returns PE 0's nanoseconds on every PE. */
        long time(long n) {
            shmem.barrierAll();
            long start = System.nanoTime();
            if (drives) {
                kernel.run(n);
            }
            long elapsed = System.nanoTime() - start;
            iterations += n;
            shmem.barrierAll();
            return fromPe0(elapsed);
        }
    }
}
