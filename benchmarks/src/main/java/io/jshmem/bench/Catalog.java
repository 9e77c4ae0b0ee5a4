package io.jshmem.bench;

import static io.jshmem.bench.Benchmark.Drivers.ALL_PES;
import static io.jshmem.bench.Benchmark.Drivers.PE_0;
import static io.jshmem.bench.Benchmark.Metric.BANDWIDTH;
import static io.jshmem.bench.Benchmark.Metric.LATENCY;
import static io.jshmem.bench.Benchmark.Metric.RATE;
import static io.jshmem.bench.Benchmark.Metric.TOTAL_RATE;
import static java.util.stream.Collectors.joining;

import io.jshmem.Shmem;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The tests, in the order of their C twins. */
final class Catalog {
    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;
    private static final String MIXED_PREFIX = "mixed";

    /** The twins of {@code peer/bench.c}. */
    static final List<Benchmark> STANDARD = List.of(
            new Benchmark("pingpong_8B", OneSided.PingPong::new, 8, ALL_PES, LATENCY),
            new Benchmark("put_quiet_8B", OneSided.PutQuiet::new, 8, PE_0, LATENCY),
            new Benchmark("get_8B", OneSided.Get::new, 8, PE_0, LATENCY),
            new Benchmark("fetch_add", OneSided.FetchAdd::new, 8, PE_0, LATENCY),
            new Benchmark("compare_swap", OneSided.CompareSwap::new, 8, PE_0, LATENCY),
            new Benchmark("put_rate_8B", OneSided.PutRate::new, 8, PE_0, RATE),
            new Benchmark("gups_xor_64MiB", OneSided.RandomXor::new, 8, ALL_PES, TOTAL_RATE),
            bandwidth("put_bw_4KiB", 4 * KIB),
            bandwidth("put_bw_64KiB", 64 * KIB),
            bandwidth("put_bw_1MiB", MIB),
            bandwidth("put_bw_64MiB", 64 * MIB),
            new Benchmark("barrier_all", Collective.Barrier::new, 0, ALL_PES, LATENCY),
            collective("bcast_barrier_8B", Collective.Broadcast::new, 8),
            collective("bcast_barrier_1MiB", Collective.Broadcast::new, MIB),
            collective("allreduce_8B", Collective.AllReduce::new, 8),
            collective("allreduce_1MiB", Collective.AllReduce::new, MIB),
            collective("alltoall_64KiB", Collective.AllToAll::new, 64 * KIB),
            new Benchmark("lock_unlock", Collective.Lock::new, 0, PE_0, LATENCY),
            new Benchmark("lock_contended", Collective.ContendedLock::new, 0, ALL_PES, LATENCY),
            collective("malloc_free_4KiB", Collective.AllocateFree::new, 4 * KIB));

    /** The twins of {@code peer/mixed.c}. They run only when named. */
    static final List<Benchmark> MIXED = List.of(
            mixed("mixed_put", Mixed.Operation.PUT),
            mixed("mixed_put_quiet", Mixed.Operation.PUT_QUIET),
            mixed("mixed_get", Mixed.Operation.GET),
            mixed("mixed_fetch_add", Mixed.Operation.FETCH_ADD),
            mixed("mixed_compare_swap", Mixed.Operation.COMPARE_SWAP));

    private Catalog() {}

    static List<Benchmark> select(List<String> prefixes) {
        if (prefixes.isEmpty()) {
            return STANDARD;
        }
        return all().filter(test -> prefixes.stream().anyMatch(prefix -> matches(test.name(), prefix)))
                .toList();
    }

    static String names() {
        return all().map(Benchmark::name).collect(joining(" "));
    }

    /** "m" selects what it does in bench.c, which has no mixed tests. */
    private static boolean matches(String name, String prefix) {
        return name.startsWith(prefix) && name.startsWith(MIXED_PREFIX) == prefix.startsWith(MIXED_PREFIX);
    }

    private static Stream<Benchmark> all() {
        return Stream.concat(STANDARD.stream(), MIXED.stream());
    }

    private static Benchmark bandwidth(String name, long bytes) {
        return new Benchmark(name, shmem -> new OneSided.PutBandwidth(shmem, bytes), bytes, PE_0, BANDWIDTH);
    }

    private static Benchmark collective(String name, BiFunction<Shmem, Long, Kernel> setUp, long bytes) {
        return new Benchmark(name, shmem -> setUp.apply(shmem, bytes), bytes, ALL_PES, LATENCY);
    }

    private static Benchmark mixed(String name, Mixed.Operation operation) {
        return new Benchmark(name, shmem -> new Mixed(shmem, operation), 0, PE_0, LATENCY);
    }
}
