package io.jshmem.bench.psm;

import io.jshmem.Program;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** PE 0 takes turns between gets from PE 1, which waits in a barrier, and a C program's bare round trips. */
public final class PsmGet implements Program {
    private static final int PAIRS = 41;
    private static final int ROUND_TRIPS = 50_000;
    private static final int LARGE_WORDS = 1 << 17;
    private static final long SETTLE_MILLIS = 10;

    private final String bareProgram;

    private PsmGet(String bareProgram) {
        this.bareProgram = bareProgram;
    }

    public static void main(String[] args) {
        Shmem.run(new PsmGet(args[0]));
    }

    @Override
    public void run(Shmem shmem) throws IOException, InterruptedException {
        SymmetricLongs words = shmem.allocateLongs(LARGE_WORDS);
        words.fill(shmem.myPe());
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            Process bare = new ProcessBuilder(bareProgram)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try (BufferedWriter counts = bare.outputWriter();
                    BufferedReader times = bare.inputReader()) {
                compare(words.on(1), counts, times);
            }
            if (bare.waitFor() != 0 || shmem.counters().get("spml.psm.reads") < (long) PAIRS * ROUND_TRIPS) {
                throw new IllegalStateException(
                        "The C program failed, or psm did not carry the gets: " + shmem.counters());
            }
            timeOtherOperations(shmem, words);
        }
        shmem.barrierAll();
    }

    private static void compare(RemoteLongs remote, BufferedWriter counts, BufferedReader times)
            throws IOException, InterruptedException {
        double[] ours = new double[PAIRS];
        double[] theirs = new double[PAIRS];
        double[] ratios = new double[PAIRS];
        // The pairs before 0 warm up the JIT.
        for (int pair = -PAIRS; pair < PAIRS; pair++) {
            int i = Math.max(pair, 0);
            ours[i] = nanosPerGet(remote);
            // PE 1 falls asleep meanwhile, and leaves its core to the C program.
            Thread.sleep(SETTLE_MILLIS);
            counts.write(ROUND_TRIPS + "\n");
            counts.flush();
            theirs[i] = Double.parseDouble(times.readLine());
            ratios[i] = ours[i] / theirs[i];
        }
        IO.println("psm_get_8B " + Math.round(quantile(ours, 0.5)) + " ns");
        IO.println("bare_round_trip " + Math.round(quantile(theirs, 0.5)) + " ns");
        IO.println(String.format(
                Locale.ROOT,
                "ratio %.2f (quartiles %.2f to %.2f)",
                quantile(ratios, 0.5),
                quantile(ratios, 0.25),
                quantile(ratios, 0.75)));
    }

    private static double nanosPerGet(RemoteLongs remote) {
        // Untimed, as in the C program: it wakes the peer.
        long sum = remote.get(0);
        long start = System.nanoTime();
        for (int i = 0; i < ROUND_TRIPS; i++) {
            sum += remote.get(i);
        }
        long nanos = System.nanoTime() - start;
        if (sum != ROUND_TRIPS + 1) {
            throw new IllegalStateException("The gets are wrong: their sum is " + sum);
        }
        return (double) nanos / ROUND_TRIPS;
    }

    private static void timeOtherOperations(Shmem shmem, SymmetricLongs words) {
        RemoteLongs remote = words.on(1);
        report("psm_fetch_add", ROUND_TRIPS, () -> remote.fetchAdd(0, 1), shmem);
        report("psm_put_8B_streaming", ROUND_TRIPS, () -> remote.put(0, 1), shmem);
        report("psm_put_1MiB", 50, () -> remote.put(0, words), shmem);
        report("psm_get_1MiB", 50, () -> remote.get(0, words), shmem);
    }

    private static void report(String name, int count, Runnable operation, Shmem shmem) {
        double[] rounds = new double[PAIRS];
        Arrays.setAll(rounds, _ -> {
            long start = System.nanoTime();
            IntStream.range(0, count).forEach(_ -> operation.run());
            shmem.quiet();
            return (double) (System.nanoTime() - start) / count;
        });
        IO.println(name + " " + Math.round(quantile(rounds, 0.5)) + " ns");
    }

    private static double quantile(double[] values, double fraction) {
        return Arrays.stream(values).sorted().toArray()[(int) (values.length * fraction)];
    }
}
