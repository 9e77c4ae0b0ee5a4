package io.jshmem.bench;

import io.jshmem.Shmem;
import java.util.List;

/**
 * The twin of {@code peer/bench.c} and {@code peer/mixed.c}: the same tests and output lines, through the public API.
 *
 * <p>Each line is {@code name value unit # min max}: the median and range of the trials, timed on PE 0.
 */
public final class Bench {
    private static final int USAGE_ERROR = 2;

    private Bench() {}

    /** Runs one PE of the tests whose names start with one of {@code args}, or of the twenty standard tests. */
    public static void main(String[] args) {
        Shmem.run(shmem -> run(shmem, List.of(args)));
    }

    private static void run(Shmem shmem, List<String> prefixes) {
        if (shmem.nPes() < 2) {
            refuse(shmem, "needs two or more PEs: give -n 2");
        }
        for (String prefix : prefixes) {
            if (Catalog.select(List.of(prefix)).isEmpty()) {
                refuse(shmem, "no test's name starts with \"" + prefix + "\". The tests: " + Catalog.names());
            }
        }
        Harness harness = new Harness(shmem, Harness.Effort.FULL);
        for (Benchmark benchmark : Catalog.select(prefixes)) {
            String line = harness.measure(benchmark);
            if (shmem.myPe() == 0) {
                IO.println(line);
            }
        }
    }

    private static void refuse(Shmem shmem, String reason) {
        if (shmem.myPe() == 0) {
            System.err.println("bench: " + reason);
            shmem.globalExit(USAGE_ERROR);
        }
        shmem.barrierAll(); // the others wait here for PE 0 to end the job
    }
}
