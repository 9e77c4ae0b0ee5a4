package io.jshmem.data;

import static io.jshmem.data.Teams.failsOn;
import static io.jshmem.data.Teams.onTeams;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.jshmem.Codec;
import io.jshmem.Mailbox;
import io.jshmem.Shmem;
import io.jshmem.Team;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DistributedMapTest {
    private static DistributedMap<String, Long> counts(Team team) {
        return DistributedMap.create(team, String.class, Long.class, Long::sum);
    }

    private static List<String> wordsOf(int pe) {
        Random random = new Random(pe);
        return Stream.generate(() -> (int) Math.pow(20_000, random.nextDouble()))
                .map(n -> (n % 7 == 0 ? "語" : "w").repeat(n % 19) + (n == 1 ? "" : n))
                .limit(pe == 1 ? 0 : 30_000)
                .toList();
    }

    @Test
    void agreesWithAHashMap() {
        onTeams(team -> {
            Map<String, Long> expected = new HashMap<>();
            IntStream.range(0, team.nPes())
                    .forEach(pe -> wordsOf(pe).forEach(word -> expected.merge(word, 1L, Long::sum)));
            DistributedMap<String, Long> map = counts(team);
            Map<String, Long> local = map.local();
            wordsOf(team.myPe()).forEach(word -> map.put(word, 1L));

            assertThat(map.size()).isEqualTo(expected.size());
            Map<String, Long> mine = new HashMap<>(expected);
            mine.keySet().removeIf(word -> map.owner(word) != team.myPe());
            assertThat(new HashMap<>(local)).isEqualTo(mine);
            assertThat(local.size()).isCloseTo(expected.size() / team.nPes(), within(expected.size() / 20));

            List<String> asked = new ArrayList<>(wordsOf(team.myPe()));
            asked.add("absent");
            Map<String, Long> answers = new HashMap<>(expected);
            answers.keySet().retainAll(Set.copyOf(asked));
            assertThat(new HashMap<>(map.getAll(asked))).isEqualTo(answers);

            Comparator<Map.Entry<String, Long>> order = Map.Entry.comparingByValue();
            assertThat(map.top(50, order))
                    .isEqualTo(expected.entrySet().stream()
                            .sorted(order.thenComparing(
                                    e -> Codec.of(String.class).encode(e.getKey()), Arrays::compareUnsigned))
                            .limit(50)
                            .toList());
            assertThat(map.top(0, order)).isEmpty();
            assertThat(map.top(Integer.MAX_VALUE, order)).hasSize(expected.size());
            map.destroy();
            assertThatIllegalStateException().isThrownBy(() -> map.put("late", 1L));
            assertThatIllegalStateException().isThrownBy(local::size);
        });
    }

    @Test
    void valuesMayGrowAndShrinkAndKeysAreEqualWhenTheirBytesAre() {
        onTeams(team -> {
            DistributedMap<int[], String> map =
                    DistributedMap.create(team, int[].class, String.class, (a, b) -> b.isEmpty() ? b : a + b);
            for (int i = 0; i < 3000; i++) {
                map.put(new int[i % 30], "x".repeat(i == 7 ? 600_000 : 1 + i % 30));
            }
            map.put(new int[100_000], "large key");
            Map<int[], String> found = map.getAll(List.of(new int[2], new int[7], new int[100_000], new int[] {1}));
            assertThat(found.size()).isEqualTo(3);
            assertThat(found.get(new int[2])).hasSize(300 * team.nPes());
            assertThat(found.get(new int[7])).hasSize((600_000 + 99 * 8) * team.nPes());
            assertThat(found.get(new int[100_000])).isEqualTo("large key".repeat(team.nPes()));
            assertThat(((Map<?, ?>) found).get("another type")).isNull();

            map.put(new int[7], "");
            assertThat(map.getAll(List.of(new int[7])).values()).containsExactly("");
            assertThat(map.size()).isEqualTo(31);
        });
    }

    @Test
    void keysWithNoBytesAndCodecsOfYourOwnWork() {
        record Unit() {}
        Codec<BigDecimal> decimal = Codec.of(
                "decimal", n -> n.toString().getBytes(UTF_8), bytes -> new BigDecimal(new String(bytes, UTF_8)));
        onTeams(team -> {
            DistributedMap<Unit, BigDecimal> map =
                    DistributedMap.create(team, Codec.of(Unit.class), decimal, BigDecimal::add);
            IntStream.range(0, 1000).forEach(_ -> map.put(new Unit(), new BigDecimal("0.01")));
            assertThat(map.getAll(Set.of(new Unit())).get(new Unit())).isEqualByComparingTo("" + 10 * team.nPes());
        });
    }

    @Test
    void aHotKeyReachesItsOwnerOnceFromEachMember() {
        Shmem.runThreads(3, shmem -> {
            AtomicLong merges = new AtomicLong();
            DistributedMap<String, Long> map =
                    DistributedMap.create(shmem.world(), String.class, Long.class, (a, b) -> {
                        merges.incrementAndGet();
                        return a + b;
                    });
            boolean owner = map.owner("hot") == shmem.myPe();
            IntStream.range(0, owner ? 0 : 200_000).forEach(_ -> map.put("hot", 1L));
            assertThat(map.getAll(List.of("hot"))).containsEntry("hot", 400_000L);
            assertThat(merges).hasValue(owner ? 1 : 199_999);
        });
    }

    @Test
    void keysThatCollideAsStringsSpreadEvenly() {
        Shmem.runThreads(4, shmem -> {
            DistributedMap<String, Long> map = counts(shmem.world());
            for (int i = shmem.myPe(); i < 1 << 17; i += 4) {
                map.put(Integer.toBinaryString(i | 1 << 17).replace("0", "Aa").replace("1", "BB"), 1L);
            }
            assertThat(map.size()).isEqualTo(1 << 17);
            assertThat(map.local().size()).isCloseTo(1 << 15, within(1000));
        });
    }

    @Test
    void aPutEndsEveryIterationWhereverItsKeyBelongs() {
        Shmem.runThreads(2, shmem -> {
            DistributedMap<String, Long> map = counts(shmem.world());
            List<String> keys = IntStream.range(0, 50).mapToObj(i -> "k" + i).toList();
            map.put(
                    keys.stream()
                            .filter(key -> map.owner(key) == shmem.myPe())
                            .findFirst()
                            .orElseThrow(),
                    1L);
            map.drain();
            Iterator<String> early = map.local().keySet().iterator();
            map.drain();
            assertThat(early.next()).startsWith("k");
            for (String key : keys) {
                assertThatThrownBy(() -> map.local().forEach((_, _) -> map.put(key, 1L)))
                        .isInstanceOf(ConcurrentModificationException.class);
                map.drain();
            }
            assertThatThrownBy(early::next).isInstanceOf(ConcurrentModificationException.class);
            assertThatThrownBy(() -> map.local().clear()).isInstanceOf(UnsupportedOperationException.class);
            map.destroy();
        });
    }

    @Test
    void localIsRefusedFromAPutToTheNextCollective() {
        onTeams(team -> {
            DistributedMap<String, Long> map = counts(team);
            Map<String, Long> early = map.local();
            Set<String> keys = early.keySet();
            for (String key : List.of("a", "large".repeat(10_000))) {
                map.put(key, 1L);
                for (ThrowingCallable read : List.<ThrowingCallable>of(
                        () -> map.local().get(key), early::size, early::toString, keys::iterator)) {
                    assertThatIllegalStateException().isThrownBy(read).withMessageContaining("Call drain() first");
                }
                map.drain();
                assertThat(early.get(key)).isEqualTo(map.owner(key) == team.myPe() ? (Long) (long) team.nPes() : null);
            }
        });
    }

    @Test
    void numbersKeepTheirSignsAndAllTheirBits() {
        Teams.onTeams(team -> {
            var ints = DistributedMap.create(team, String.class, Integer.class, Math::min);
            var longs = DistributedMap.create(team, String.class, Long.class, Math::min);
            var doubles = DistributedMap.create(team, String.class, Double.class, Math::min);
            for (int value : new int[] {3, -70_000, 256}) {
                ints.put("k", value);
                longs.put("k", value * 1_000_000_007L);
                doubles.put("k", value / 3.0);
            }
            assertThat(ints.getAll(List.of("k"))).containsEntry("k", -70_000);
            assertThat(longs.getAll(List.of("k"))).containsEntry("k", -70_000 * 1_000_000_007L);
            assertThat(doubles.getAll(List.of("k"))).containsEntry("k", -70_000 / 3.0);
        });
    }

    @Test
    void allNaNsAreOneKey() {
        record Cell(String name, double ratio) {}
        onTeams(team -> {
            DistributedMap<Cell, Long> map = DistributedMap.create(team, Cell.class, Long.class, Long::sum);
            map.put(new Cell("a", Double.NaN), 1L);
            map.put(new Cell("a", Double.longBitsToDouble(-1 - team.myPe())), 1L);
            assertThat(map.top(9, Map.Entry.comparingByValue()))
                    .containsExactly(Map.entry(new Cell("a", Double.NaN), 2L * team.nPes()));
        });
    }

    private record Pages(List<Integer> numbers) {}

    /** Now and then this merge returns a list that cannot be changed, and still gets one that can. */
    @Test
    void aMergeMayChangeItsListsAndLongOnesAreSeldomMerged() {
        int count = 100_000;
        onTeams(team -> {
            AtomicLong work = new AtomicLong();
            DistributedMap<Integer, Pages> map = DistributedMap.create(team, Integer.class, Pages.class, (a, b) -> {
                a.numbers.addAll(b.numbers);
                work.addAndGet(a.numbers.size());
                return a.numbers.size() % 3 == 0 ? new Pages(List.copyOf(a.numbers)) : a;
            });
            for (int i = team.myPe(); i < count; i += team.nPes()) {
                map.put(i % 2, new Pages(List.of(i)));
            }
            Map<Integer, Pages> all = map.getAll(List.of(0, 1));
            for (int key = 0; key < 2; key++) {
                assertThat(all.get(key).numbers.stream()
                                .mapToInt(n -> n)
                                .sorted()
                                .toArray())
                        .isEqualTo(IntStream.iterate(key, n -> n < count, n -> n + 2)
                                .toArray());
            }
            assertThatThrownBy(all.get(0).numbers::clear).isInstanceOf(UnsupportedOperationException.class);
            assertThat(work.get()).isLessThan(60L * count);
        });
    }

    @Test
    void aReceiverMayPutButNotDrain() {
        Shmem.runThreads(2, shmem -> {
            DistributedMap<String, Long> map = counts(shmem.world());
            Mailbox<Integer> mail = shmem.world().newMailbox(Integer.class);
            mail.onReceive((_, n) -> {
                IntStream.range(0, n).forEach(i -> map.put("k" + i, 1L));
                assertThatIllegalStateException().isThrownBy(map::size);
            });
            mail.send(1 - shmem.myPe(), 50_000);
            mail.destroy();
            assertThat(map.size()).isEqualTo(50_000);
            assertThat(Set.copyOf(map.local().values())).containsExactly(2L);
        });
    }

    @Test
    void aCollectiveFailsOnEveryMemberAndTheMapStaysUsable() {
        record Tagged(Set<String> tags) {}
        Shmem.runThreads(3, shmem -> {
            Team team = shmem.world();
            boolean odd = team.myPe() == 1;
            assertThatIllegalArgumentException()
                    .isThrownBy(
                            () -> DistributedMap.create(team, Codec.of(Tagged.class), Codec.of(Long.class), Long::sum))
                    .withMessageContaining("a Set or a Map");
            Class<?> unsupported = odd ? Object.class : String.class;
            failsOn(
                    1,
                    team,
                    IllegalArgumentException.class,
                    "Object",
                    () -> DistributedMap.create(team, unsupported, Long.class, Long::sum));
            Class<?> other = odd ? Integer.class : String.class;
            failsOn(-1, team, null, "Integer", () -> DistributedMap.create(team, other, Long.class, Long::sum));

            DistributedMap<String, Long> map = DistributedMap.create(team, String.class, Long.class, Math::addExact);
            if (odd) {
                map.put("big", Long.MAX_VALUE);
                map.put("big", 1L);
                assertThatNullPointerException().isThrownBy(() -> map.put("half", null));
                assertThatThrownBy(CompletableFuture.runAsync(() -> map.put("k", 1L))::join)
                        .hasCauseInstanceOf(WrongThreadException.class);
            }
            failsOn(1, team, ArithmeticException.class, "overflow", map::drain);
            failsOn(
                    1,
                    team,
                    NullPointerException.class,
                    "null",
                    () -> map.getAll(Collections.singleton(odd ? null : "k")));
            failsOn(
                    1,
                    team,
                    IllegalArgumentException.class,
                    "top(-1)",
                    () -> map.top(odd ? -1 : 1, Map.Entry.comparingByKey()));
            failsOn(-1, team, null, "top(2)", () -> map.top(odd ? 2 : 1, Map.Entry.comparingByKey()));
            failsOn(-1, team, null, "DistributedMap.size", odd ? map::size : map::destroy);
            assertThat(map.top(5, Map.Entry.comparingByKey())).containsExactly(Map.entry("big", Long.MAX_VALUE));
        });
    }
}
