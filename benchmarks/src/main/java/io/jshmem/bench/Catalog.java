package io.jshmem.bench;

import static io.jshmem.bench.Benchmark.Drivers.ALL_PES;
import static io.jshmem.bench.Benchmark.Drivers.PE_0;
import static io.jshmem.bench.Benchmark.Metric.BANDWIDTH;
import static io.jshmem.bench.Benchmark.Metric.LATENCY;
import static io.jshmem.bench.Benchmark.Metric.RATE;
import static io.jshmem.bench.Benchmark.Metric.TOTAL_RATE;
import static java.util.stream.Collectors.joining;

import io.jshmem.Op;
import io.jshmem.Shmem;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The tests, in the order of their C twins. */
final class Catalog {
    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;
    /** The families of tests that run only when a name starts with the family's. */
    private static final List<String> FAMILIES = List.of("mixed", "many", "mpi", "array", "own");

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

    /** The twins of {@code peer/batched.c}. */
    static final List<Benchmark> MANY = List.of(
            new Benchmark("many_mail", Many.Mail::new, 8, ALL_PES, TOTAL_RATE),
            new Benchmark("many_add_longs", Many.AddLongs::new, 8, ALL_PES, TOTAL_RATE),
            new Benchmark("many_add_doubles", Many.AddDoubles::new, 8, ALL_PES, TOTAL_RATE),
            new Benchmark("many_gather", Many.Gather::new, 8, ALL_PES, TOTAL_RATE),
            new Benchmark("many_calls", Many.Calls::new, 8, ALL_PES, TOTAL_RATE));

    /** The twins of {@code peer/collectives.c}. */
    static final List<Benchmark> MPI = Stream.of(
                    bySize("mpi_allreduce_", Sized.AllReduce::new),
                    bySize("mpi_broadcast_", Sized.Broadcast::new),
                    bySize("mpi_alltoall_", Sized.AllToAll::new),
                    bySize("mpi_allgather_", Sized.Collect::new),
                    bySize("mpi_pingpong_", Sized.PingPong::new),
                    bySize("array_allreduce_", OnArrays.AllReduce::new),
                    bySize("array_broadcast_", OnArrays.Broadcast::new),
                    bySize("array_alltoall_", OnArrays.AllToAll::new),
                    bySize("array_allgather_", OnArrays.Collect::new),
                    bySize("array_echo_", OnArrays.Echo::new))
            .flatMap(List::stream)
            .toList();

    /** Each test follows the one that it is held against, which has its name and "_baseline". */
    static final List<Benchmark> OWN = Stream.of(
                    List.of(
                            new Benchmark(
                                    "own_accumulate_baseline",
                                    shmem -> new OwnPairs.Transfer(shmem, false),
                                    0,
                                    PE_0,
                                    LATENCY),
                            new Benchmark(
                                    "own_accumulate", shmem -> new OwnPairs.Transfer(shmem, true), 0, PE_0, LATENCY)),
                    beside("own_sealed", MailPairs.OneRecord::new, MailPairs.ThreeRecords::new),
                    beside("own_call", MailPairs.RoundTrip::new, MailPairs.BlockingCall::new),
                    besideSum("own_java_array_1KiB", KIB, Op.SUM, true),
                    besideSum("own_java_array_64KiB", 64 * KIB, Op.SUM, true),
                    besideSum("own_java_array_1MiB", MIB, Op.SUM, true),
                    besideSum("own_op_min", MIB, Op.MIN, false),
                    besideSum("own_op_max", MIB, Op.MAX, false),
                    besideSum("own_op_and", MIB, Op.AND, false),
                    besideSum("own_op_or", MIB, Op.OR, false),
                    besideSum("own_op_xor", MIB, Op.XOR, false))
            .flatMap(List::stream)
            .toList();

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

    /** "m" selects what it does in bench.c, which has none of the families. */
    private static boolean matches(String name, String prefix) {
        return name.startsWith(prefix)
                && FAMILIES.stream().allMatch(family -> name.startsWith(family) == prefix.startsWith(family));
    }

    static Stream<Benchmark> all() {
        return Stream.of(STANDARD, MIXED, MANY, MPI, OWN).flatMap(List::stream);
    }

    private static List<Benchmark> bySize(String name, BiFunction<Shmem, Long, Kernel> setUp) {
        return LongStream.iterate(16, bytes -> bytes <= 4 * MIB, bytes -> 8 * bytes)
                .mapToObj(bytes -> collective(name + bytes, setUp, bytes))
                .toList();
    }

    private static List<Benchmark> besideSum(String name, long bytes, Op op, boolean onJavaArray) {
        return List.of(
                collective(name + "_baseline", (shmem, _) -> new OwnPairs.Reduce(shmem, bytes, Op.SUM, false), bytes),
                collective(name, (shmem, _) -> new OwnPairs.Reduce(shmem, bytes, op, onJavaArray), bytes));
    }

    private static List<Benchmark> beside(String name, Function<Shmem, Kernel> baseline, Function<Shmem, Kernel> test) {
        return List.of(
                new Benchmark(name + "_baseline", baseline, 0, ALL_PES, LATENCY),
                new Benchmark(name, test, 0, ALL_PES, LATENCY));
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
