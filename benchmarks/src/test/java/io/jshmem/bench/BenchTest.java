package io.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class BenchTest {
    private static final Harness.Effort BRIEF = new Harness.Effort(200_000, 0);
    private static final List<Benchmark> ALL =
            Stream.concat(Catalog.STANDARD.stream(), Catalog.MIXED.stream()).toList();

    @Test
    void namesDriversAndMetricsAreThoseOfTheCTwins() throws IOException {
        assertThat(Catalog.STANDARD).hasSize(20).map(BenchTest::describe).isEqualTo(testsIn("bench.c"));
        assertThat(Catalog.MIXED).map(BenchTest::describe).isEqualTo(testsIn("mixed.c"));
    }

    @Test
    void everyTestPassesItsCheckAndPrintsTheLineOfItsTwin() {
        Shmem.runThreads(3, shmem -> {
            Harness harness = new Harness(shmem, BRIEF);
            for (Benchmark benchmark : ALL) {
                String number = "\\d+\\.\\d{3}";
                assertThat(harness.measure(benchmark))
                        .matches(String.join(" ", benchmark.name(), number, "(ns|Mop/s|GB/s) #", number, number));
            }
        });
    }

    @Test
    void aLoopThatWasDroppedFailsItsCheck() {
        Shmem.runThreads(2, shmem -> {
            for (Benchmark benchmark : ALL) {
                // Barriers and locks leave nothing behind, and the JIT cannot drop them.
                if (!benchmark.name().matches("barrier.*|lock.*")) {
                    Kernel kernel = benchmark.setUp().apply(shmem);
                    long objections = shmem.world().allReduce(Op.SUM, kernel.isCorrect(8, 4) ? 0L : 1L);
                    assertThat(objections).as(benchmark.name()).isPositive();
                    kernel.free();
                }
            }
        });
    }

    @Test
    void aWrongResultEndsTheRun() {
        // Nobody but PE 0 may count the word up, so with all PEs driving it goes too far.
        Benchmark wrong =
                new Benchmark("wrong", OneSided.FetchAdd::new, 8, Benchmark.Drivers.ALL_PES, Benchmark.Metric.LATENCY);
        assertThatThrownBy(() -> Shmem.runThreads(2, shmem -> new Harness(shmem, BRIEF).measure(wrong)))
                .hasMessageContaining("wrong gave a wrong result on PE");
    }

    @Test
    void valuesHaveTheUnitsOfTheCTwin() {
        assertThat(only("get").value(25, 4)).isEqualTo(25);
        assertThat(only("put_rate").value(25, 4)).isEqualTo(40);
        assertThat(only("gups").value(25, 4)).isEqualTo(160);
        assertThat(only("put_bw_4KiB").value(64, 4)).isEqualTo(64);
    }

    @Test
    void namesArePrefixesAndMixedTestsRunOnlyWhenNamed() {
        assertThat(Catalog.select(List.of())).isEqualTo(Catalog.STANDARD);
        assertThat(Catalog.select(List.of("mixed"))).isEqualTo(Catalog.MIXED);
        assertThat(Catalog.select(List.of("m", "lock", "lock_u")))
                .map(Benchmark::name)
                .containsExactly("lock_unlock", "lock_contended", "malloc_free_4KiB");
    }

    private static Benchmark only(String prefix) {
        return Catalog.select(List.of(prefix)).getFirst();
    }

    private static String describe(Benchmark benchmark) {
        int allPes = benchmark.drivers() == Benchmark.Drivers.ALL_PES ? 1 : 0;
        return benchmark.name() + " " + benchmark.bytes() + " " + allPes + " " + benchmark.metric();
    }

    private static List<String> testsIn(String file) throws IOException {
        String source = Files.readString(Checkout.root().resolve("benchmarks/peer/" + file));
        return Pattern.compile("\\{\"(\\w+)\", \\w+, ([^,]+), ([01]), (\\w+)}")
                .matcher(source)
                .results()
                .map(row -> row.group(1) + " " + bytes(row.group(2)) + " " + row.group(3) + " " + row.group(4))
                .toList();
    }

    private static long bytes(String product) {
        return Stream.of(product.split(" \\* "))
                .mapToLong(factor -> switch (factor) {
                    case "KIB" -> 1 << 10;
                    case "MIB" -> 1 << 20;
                    case "BIG" -> 64 << 20;
                    default -> Long.parseLong(factor);
                })
                .reduce(1, Math::multiplyExact);
    }
}
