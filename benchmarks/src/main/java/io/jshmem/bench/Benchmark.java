package io.jshmem.bench;

import io.jshmem.Shmem;
import java.util.function.Function;

/** One test. {@code setUp} is collective, and {@code bytes} is what one iteration moves. */
record Benchmark(String name, Function<Shmem, Kernel> setUp, long bytes, Drivers drivers, Metric metric) {
    /** Who runs the loop. The rest wait in a barrier. */
    enum Drivers {
        PE_0,
        ALL_PES
    }

    /** How the time of one iteration is reported. */
    enum Metric {
        LATENCY("ns"),
        RATE("Mop/s"),
        TOTAL_RATE("Mop/s"),
        BANDWIDTH("GB/s");

        final String unit;

        Metric(String unit) {
            this.unit = unit;
        }
    }

    double value(double nanosEach, int pes) {
        return switch (metric) {
            case LATENCY -> nanosEach;
            case RATE -> 1e3 / nanosEach;
            case TOTAL_RATE -> pes * 1e3 / nanosEach;
            case BANDWIDTH -> bytes / nanosEach;
        };
    }
}
