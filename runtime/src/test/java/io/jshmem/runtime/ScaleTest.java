package io.jshmem.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import io.jshmem.runtime.CountingTransport.LockStep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Phaser;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real runtime, with each PE a thread on a node of its own. Only the heap and the teams get less room than by default. */
@Tag("slow")
class ScaleTest {
    private static Shmem.Builder onNodes(int nodes) {
        return Shmem.builder()
                .set("bootstrap.threads.nodes", Integer.toString(nodes))
                .set("memheap.size", "256K")
                .set("runtime.max-teams", "4");
    }

    @Test
    @Tag("full")
    void fourThousandPesNeedTwelveRounds() {
        roundsAndConnectionsGrowAsTheLogarithm(4096, 12);
    }

    @ParameterizedTest
    @CsvSource({"16, 4", "100, 8", "256, 8", "1024, 10"})
    void roundsAndConnectionsGrowAsTheLogarithm(int pes, int mostRounds) {
        LockStep barrier = new LockStep(pes);
        LockStep reduction = new LockStep(pes);
        Phaser measuring = new Phaser(pes);
        long heapBefore = heapInUse();
        Shmem.Builder job = onNodes(pes).set("spml", "counting").set("sshmem", "anonymous");
        job.set("spml.counting.messenger", "true").runThreads(pes, shmem -> {
            Map<String, Long> atStart = shmem.counters();
            assertThat(atStart).containsEntry("spml.counting.endpoints", 0L).containsEntry("spml.counting.keys", 1L);
            // Beyond 128 PEs, the first of each group reads its group's ballots, and PE 0 reads the groups'.
            int group = pes <= 128 ? pes : (int) Math.ceil(Math.sqrt(pes));
            if (shmem.myPe() % group > 0) {
                assertThat(atStart.get("bootstrap.lookups")).isLessThan(20);
                assertThat(atStart.get("bootstrap.bytes")).isLessThan(300);
            } else {
                assertThat(atStart.get("bootstrap.lookups")).isLessThan(30L * group);
            }

            int rounds = barrier.rounds(shmem::barrierAll);
            assertThat(rounds).isBetween(mostRounds - 2, mostRounds);
            assertThat(reduction.rounds(() ->
                            assertThat(shmem.world().allReduce(Op.SUM, 3L)).isEqualTo(3L * pes)))
                    .isBetween(mostRounds - 2, mostRounds);

            Map<String, Long> after = shmem.counters();
            long endpoints = after.get("spml.counting.endpoints");
            assertThat(endpoints).isBetween(1L, (long) mostRounds);
            assertThat(after).containsEntry("spml.counting.keys", 1L);
            assertThat(after).containsEntry("spml.counting.messages", 2 * endpoints);
            assertThat(after).containsEntry("bootstrap.lookups", atStart.get("bootstrap.lookups") + endpoints);

            measuring.arriveAndAwaitAdvance();
            if (shmem.myPe() == 0) {
                System.out.printf(
                        Locale.ROOT,
                        "%d PEs: %d rounds, %d endpoints, %d KiB of Java heap a PE%n",
                        pes,
                        rounds,
                        endpoints,
                        (heapInUse() - heapBefore) / pes / 1024);
            }
            measuring.arriveAndAwaitAdvance();
        });
    }

    /**
     * A drain has two or three rounds of ballots, and a collective on values has two around its trees.
     */
    @ParameterizedTest
    @ValueSource(ints = {16, 1024})
    void mailAndCollectivesOnLinksGrowAsTheLogarithm(int pes) {
        int log = Integer.numberOfTrailingZeros(pes);
        Map<String, Integer> mostRoundsPerLog =
                Map.of("drain", 4, "all-reduce", 2, "Java array", 2, "scan", 3, "values", 6);
        Map<String, LockStep> lockSteps = new HashMap<>();
        mostRoundsPerLog.keySet().forEach(name -> lockSteps.put(name, new LockStep(pes)));
        Map<String, Integer> rounds = new ConcurrentSkipListMap<>();
        List<Long> heaps = new ArrayList<>();
        Phaser measuring = new Phaser(pes) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                return !heaps.add(heapInUse() / pes);
            }
        };
        Shmem.Builder job = onNodes(pes).set("spml", "counting").set("sshmem", "anonymous");
        job.set("spml.counting.messenger", "true").runThreads(pes, shmem -> {
            BiConsumer<String, Runnable> count =
                    (name, call) -> rounds.merge(name, lockSteps.get(name).rounds(call), Math::max);
            Team world = shmem.world();
            int me = shmem.myPe();
            SymmetricLongs array = shmem.allocateLongs(64);
            measuring.arriveAndAwaitAdvance();

            Mailbox<Integer> mailbox = world.newMailbox(Integer.class);
            mailbox.onReceive((from, message) -> assertThat(message).isEqualTo(from));
            mailbox.send((me + 1) % pes, me);
            mailbox.send((me + pes - 1) % pes, me);
            count.accept("drain", () -> assertThat(mailbox.drain()).isEqualTo(2L * pes));
            measuring.arriveAndAwaitAdvance();

            array.fill(1);
            count.accept("all-reduce", () -> world.allReduce(Op.SUM, array, array));
            count.accept("scan", () -> world.exclusiveScan(Op.SUM, array, array));
            long[] plain = array.toArray();
            assertThat(plain).containsOnly((long) me * pes);
            count.accept("Java array", () -> world.allReduce(Op.MAX, plain));
            assertThat(plain).containsOnly((pes - 1L) * pes);
            count.accept(
                    "values",
                    () -> assertThat(world.values(Integer.class).allReduce(me, Math::max))
                            .isEqualTo(pes - 1));
            measuring.arriveAndAwaitAdvance();
            assertThat(shmem.counters().get("spml.counting.endpoints")).isLessThanOrEqualTo(3L * log);
        });
        long mailboxBytes = heaps.get(1) - heaps.get(0);
        long collectivesBytes = heaps.get(2) - heaps.get(1);
        System.out.printf(
                Locale.ROOT,
                "%d PEs: rounds %s; a PE holds %d KiB for a mailbox, and %d KiB for the collectives%n",
                pes,
                rounds,
                mailboxBytes >> 10,
                collectivesBytes >> 10);
        mostRoundsPerLog.forEach(
                (name, most) -> assertThat(rounds.get(name)).as(name).isBetween(log, most * log + 6));
        if (pes >= 1024) {
            assertThat(mailboxBytes).isLessThan((24 << 10) + 10L * pes);
            assertThat(collectivesBytes).isLessThan(64 << 10);
        }
    }

    @Test
    @Tag("full")
    void soTheyDoOnFourThousandPes() {
        mailAndCollectivesOnLinksGrowAsTheLogarithm(4096);
    }

    @Test
    @Tag("full")
    void theBusiestOfAThousandPesStaysNearTheTextbook() {
        theBusiestPeStaysNearTheTextbook(1024);
    }

    /** What the busiest PE sends in one call. */
    private record Cost(long rounds, long messages, long bytes) {
        Cost max(Cost other) {
            return new Cost(
                    Math.max(rounds, other.rounds), Math.max(messages, other.messages), Math.max(bytes, other.bytes));
        }
    }

    /**
     * The textbook's costs are those of Rabenseifner's all-reduce, van de Geijn's broadcast and Bruck's all-to-all. Ours
     * add a round of ballots. A halo sends each face as {@code Halo} does, and this network cuts a message at 4 KiB.
     */
    @ParameterizedTest
    @ValueSource(ints = {16, 256})
    void theBusiestPeStaysNearTheTextbook(int pes) {
        long log = Integer.numberOfTrailingZeros(pes);
        int whole = 96 << 10;
        int face = 2 << 10;
        Map<String, Cost> textbook = new TreeMap<>(Map.of(
                "all-reduce", new Cost(2 * log, 2 * log, 2L * whole),
                "broadcast", new Cost(2 * log, 2 * log, 2L * whole),
                "all-to-all", new Cost(log, log, log * pes / 2 * Long.BYTES),
                "halo", new Cost(1, 6, 6L * face),
                "drain", new Cost(2 * log, 2 * log, 2 * log * 2 * Long.BYTES)));
        Map<String, LockStep> lockSteps = new HashMap<>();
        textbook.keySet().forEach(name -> lockSteps.put(name, new LockStep(pes)));
        Map<String, Cost> costs = new ConcurrentSkipListMap<>();
        Shmem.Builder job = onNodes(pes).set("spml", "counting").set("sshmem", "anonymous");
        job.set("spml.counting.messenger", "true").runThreads(pes, shmem -> {
            BiConsumer<String, Runnable> count = (name, call) -> {
                Map<String, Long> before = shmem.counters();
                int rounds = lockSteps.get(name).rounds(call);
                Map<String, Long> after = shmem.counters();
                ToLongFunction<String> growth = key -> after.get(key) - before.get(key);
                long messages = growth.applyAsLong("spml.counting.messages");
                costs.merge(name, new Cost(rounds, messages, growth.applyAsLong("spml.counting.far-bytes")), Cost::max);
            };
            Team world = shmem.world();
            int me = shmem.myPe();
            long[] array = new long[whole / Long.BYTES];
            long[] blocks = LongStream.range(0, pes).toArray();
            Mailbox<long[]> faces = world.newMailbox(long[].class);
            int[] distances = {1, -1, 2, -2, 4, -4};

            Arrays.fill(array, 1);
            count.accept("all-reduce", () -> world.allReduce(Op.SUM, array));
            array[0] += me;
            count.accept("broadcast", () -> world.broadcast(array, 3));
            assertThat(array[0]).isEqualTo(pes + 3);
            count.accept("all-to-all", () -> world.allToAll(blocks, blocks));
            assertThat(blocks).containsOnly(me);
            count.accept("halo", () -> {
                Arrays.stream(distances).forEach(by -> faces.send((me + pes + by) % pes, array, 0, face / Long.BYTES));
                Arrays.stream(distances).forEach(by -> faces.receive((me + pes - by) % pes, array, 0));
            });
            count.accept("drain", () -> assertThat(faces.drain()).isEqualTo(6L * pes));
        });
        textbook.forEach((name, best) -> {
            Cost ours = costs.get(name);
            System.out.printf(Locale.ROOT, "%d PEs, %s: %s; the textbook's %s%n", pes, name, ours, best);
            assertThat(ours.rounds).as(name).isLessThanOrEqualTo(best.rounds + (name.equals("halo") ? 2 : 2 * log + 6));
            assertThat(ours.messages).as(name).isLessThanOrEqualTo(best.messages + 2 * log + best.bytes / 3000);
            assertThat(ours.bytes).as(name).isBetween(best.bytes / 2, best.bytes * 9 / 8 + 3000);
        });
    }

    @Test
    void onlyOnePeANodeCrossesTheNetwork() {
        int length = 2000;
        onNodes(20).runThreads(60, shmem -> {
            SymmetricLongs source = shmem.allocateLongs(length);
            SymmetricLongs dest = shmem.allocateLongs(length);
            source.copyFrom(
                    0, LongStream.range(0, length).map(i -> i + shmem.myPe()).toArray());

            shmem.world().allReduce(Op.SUM, dest, source);
            assertThat(dest.toArray())
                    .isEqualTo(
                            LongStream.range(0, length).map(i -> 60 * i + 1770).toArray());
            shmem.world().broadcast(dest, source, 57);
            assertThat(dest.toArray())
                    .isEqualTo(LongStream.range(57, length + 57).toArray());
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
