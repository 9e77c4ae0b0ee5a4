package io.jshmem.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.runtime.CountingTransport.LockStep;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real runtime, with each PE a thread on a node of its own. */
class ScaleTest {
    private static Shmem.Builder onNodes(int nodes) {
        return Shmem.builder()
                .set("bootstrap.threads.nodes", Integer.toString(nodes))
                .set("memheap.key-exchange", "lazy")
                .set("memheap.size", "256K")
                .set("runtime.max-teams", "4");
    }

    @ParameterizedTest
    @CsvSource({"16, 4", "100, 8", "256, 8", "1024, 10", "4096, 12"})
    void roundsAndConnectionsGrowAsTheLogarithm(int pes, int mostRounds) {
        LockStep barrier = new LockStep(pes);
        LockStep reduction = new LockStep(pes);
        Phaser measuring = new Phaser(pes);
        long heapBefore = heapInUse();
        onNodes(pes).set("spml", "counting").set("sshmem", "anonymous").runThreads(pes, shmem -> {
            Map<String, Long> atStart = shmem.counters();
            assertThat(atStart).containsEntry("spml.counting.endpoints", 0L).containsEntry("spml.counting.keys", 1L);
            if (shmem.myPe() > 0) {
                assertThat(atStart.get("bootstrap.lookups")).isLessThan(20);
                assertThat(atStart.get("bootstrap.bytes")).isLessThan(300);
            }

            int rounds = barrier.rounds(shmem::barrierAll);
            assertThat(rounds).isBetween(mostRounds - 2, mostRounds);
            assertThat(reduction.rounds(() ->
                            assertThat(shmem.world().allReduce(Op.SUM, 3L)).isEqualTo(3L * pes)))
                    .isBetween(mostRounds - 2, mostRounds);

            Map<String, Long> after = shmem.counters();
            long endpoints = after.get("spml.counting.endpoints");
            assertThat(endpoints).isBetween(1L, (long) mostRounds);
            assertThat(after).containsEntry("spml.counting.keys", endpoints + 1);
            assertThat(after).containsEntry("spml.counting.messages", 2 * endpoints);
            assertThat(after).containsEntry("bootstrap.lookups", atStart.get("bootstrap.lookups") + 2 * endpoints);

            measuring.arriveAndAwaitAdvance();
            if (shmem.myPe() == 0) {
                System.out.printf(
                        "%d PEs: %d rounds, %d endpoints, %d KiB of Java heap a PE%n",
                        pes, rounds, endpoints, (heapInUse() - heapBefore) / pes / 1024);
            }
            measuring.arriveAndAwaitAdvance();
        });
    }

    /** Twenty nodes make a tree of three levels. */
    @Test
    void onlyOnePeANodeCrossesTheNetwork() {
        int length = 1000;
        onNodes(20).runThreads(60, shmem -> {
            SymmetricLongs source = shmem.allocateLongs(length);
            SymmetricLongs dest = shmem.allocateLongs(length);
            source.copyFrom(
                    0, LongStream.range(0, length).map(i -> i + shmem.myPe()).toArray());

            shmem.world().allReduce(Op.SUM, dest, source);
            assertThat(dest.toArray())
                    .isEqualTo(
                            LongStream.range(0, length).map(i -> 60 * i + 1770).toArray());
            shmem.world().broadcast(dest, source, 59);
            assertThat(dest.toArray())
                    .isEqualTo(LongStream.range(59, length + 59).toArray());
            assertThat(shmem.world().collect(dest, source.slice(0, 1))).isEqualTo(60);
            assertThat(dest.slice(0, 60).toArray())
                    .isEqualTo(LongStream.range(0, 60).toArray());

            assertThat(shmem.counters().get("spml.counting.far-bytes") > 0).isEqualTo(shmem.myPe() % 3 == 0);
            assertThat(shmem.world().exclusiveScan(Op.SUM, 2L)).isEqualTo(2L * shmem.myPe());
        });
    }

    private static long heapInUse() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
