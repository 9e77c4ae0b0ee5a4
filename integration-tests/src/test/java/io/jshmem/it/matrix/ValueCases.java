package io.jshmem.it.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.Codec;
import io.jshmem.CollectiveMismatchException;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.Team;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Collectives on Java values, and teams split by colour and key. */
public final class ValueCases {
    record Lowest(double value, int pe) {}

    private ValueCases() {}

    static void valuesOfAnySizeReachTheRightMembers(Shmem shmem) {
        int me = shmem.myPe();
        int pes = shmem.nPes();
        var values = shmem.world().values(String.class);
        for (int scale : new int[] {0, 1, 9000}) {
            IntFunction<String> of = pe -> (pe + ",").repeat(scale * (pe % 3));
            List<String> all = IntStream.range(0, pes).mapToObj(of).toList();
            int root = (scale + 1) % pes;
            assertEquals(of.apply(root), values.broadcast(me == root ? of.apply(me) : null, root));
            assertEquals(me == root ? all : List.of(), values.gather(of.apply(me), root));
            assertEquals(all, values.allGather(of.apply(me)));
            assertEquals(of.apply(me), values.scatter(me == root ? all : null, root));
            assertEquals(
                    IntStream.range(0, pes)
                            .mapToObj(from -> from + of.apply(me))
                            .toList(),
                    values.allToAll(all.stream().map(text -> me + text).toList()));
            assertEquals(String.join("", all), values.allReduce(of.apply(me), String::concat));
            assertEquals(String.join("", all.subList(0, me)), values.exclusiveScan(of.apply(me), "", String::concat));
        }
    }

    static void resultsAreFreshAndCombineMayChangeItsFirstArgument(Shmem shmem) {
        var values = shmem.world().values(long[].class);
        BinaryOperator<long[]> addInto = (a, b) -> {
            a[0] += b[0];
            return a;
        };
        long[] one = {1};
        long[] zero = {0};
        assertNotSame(one, values.broadcast(one, 0));
        assertArrayEquals(new long[] {shmem.nPes()}, values.allReduce(one, addInto));
        List<long[]> turned = values.allToAll(IntStream.range(0, shmem.nPes())
                .mapToObj(to -> new long[to * 5000 + shmem.myPe()])
                .toList());
        assertThat(turned.stream().map(array -> array.length - shmem.myPe() * 5000))
                .isEqualTo(IntStream.range(0, shmem.nPes()).boxed().toList());
        assertNotSame(
                one, values.allToAll(Collections.nCopies(shmem.nPes(), one)).get(shmem.myPe()));
        long[] before = values.exclusiveScan(one, zero, addInto);
        assertArrayEquals(new long[] {shmem.myPe()}, before);
        assertNotSame(zero, before);
        assertArrayEquals(new long[] {1, 0}, new long[] {one[0], zero[0]});
        assertThrows(UnsupportedOperationException.class, values.allGather(one)::clear);
        Lowest lowest = shmem.world()
                .values(Lowest.class)
                .allReduce(new Lowest(-shmem.myPe(), shmem.myPe()), (a, b) -> b.value() < a.value() ? b : a);
        assertEquals(shmem.nPes() - 1, lowest.pe());
    }

    @MinPes(2)
    static void aMembersFailureFailsAllAndLeavesTheTeamUsable(Shmem shmem) {
        boolean odd = shmem.myPe() == 1;
        var values = shmem.world().values(String.class);
        assertThatThrownBy(() -> values.allGather(odd ? null : ""))
                .isInstanceOf(odd ? NullPointerException.class : CollectiveMismatchException.class)
                .hasMessageContaining("may not be null");
        assertThatThrownBy(() -> values.scatter(List.of(), 1))
                .isInstanceOf(odd ? IllegalArgumentException.class : CollectiveMismatchException.class)
                .hasMessageContaining("has 0 values");
        assertThrows(CollectiveMismatchException.class, () -> values.gather("", odd ? 1 : 0));
        assertThatThrownBy(() -> values.allReduce("", (_, _) -> {
                    throw new ArithmeticException("no sum");
                }))
                .isInstanceOfAny(ArithmeticException.class, CollectiveMismatchException.class)
                .hasMessageContaining("no sum");
        Codec<String> fussy = Codec.of("fussy", _ -> new byte[1], _ -> {
            if (odd) {
                throw new IOException("unreadable");
            }
            return "";
        });
        assertThatThrownBy(() -> shmem.world().values(fussy).broadcast("", 0))
                .isInstanceOf(odd ? IllegalArgumentException.class : CollectiveMismatchException.class)
                .hasMessageContaining("unreadable");
        assertEquals("x".repeat(shmem.nPes()), values.allReduce("x", String::concat));
    }

    static void splitOrdersByKeyAndThenByNumber(Shmem shmem) {
        IntUnaryOperator colour = pe -> pe % 5 == 3 ? -1 : pe % 2;
        IntUnaryOperator key = pe -> (pe * 7 + 1) % 3 - 1;
        int me = shmem.myPe();
        Optional<Team> made = shmem.world().split(colour.applyAsInt(me), key.applyAsInt(me));
        assertEquals(colour.applyAsInt(me) >= 0, made.isPresent());
        made.ifPresent(team -> {
            List<Integer> expected = IntStream.range(0, shmem.nPes())
                    .filter(pe -> colour.applyAsInt(pe) == colour.applyAsInt(me))
                    .boxed()
                    .sorted(Comparator.comparingInt(key::applyAsInt))
                    .toList();
            assertEquals(expected, team.values(Integer.class).allGather(me));
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                assertEquals(expected.indexOf(pe), shmem.world().translate(pe, team));
            }
            Team reversed = team.splitStrided(team.nPes() - 1, -1, team.nPes()).orElseThrow();
            assertEquals(expected.getLast().longValue(), reversed.broadcast(me, 0));
            reversed.destroy();
            team.destroy();
        });
    }

    /** Two teams at once share each link. */
    static void longArraysOfUnevenLengthsPassInTwoTeamsAtOnce(Shmem shmem) {
        Team reversed = shmem.world().split(0, -shmem.myPe()).orElseThrow();
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(() -> exchangeLongArrays(reversed), task -> new Thread(task).start());
        exchangeLongArrays(shmem.world());
        other.join();
        reversed.destroy();
    }

    private static void exchangeLongArrays(Team team) {
        int me = team.myPe();
        int pes = team.nPes();
        for (int longest : new int[] {16_384, 16_385, 70_001}) {
            IntFunction<int[]> ofPair =
                    pair -> IntStream.range(pair, pair + (pair % 3 == 0 ? pair : longest / (pair % 3)))
                            .toArray();
            List<int[]> received = team.values(int[].class)
                    .allToAll(IntStream.range(me * pes, me * pes + pes)
                            .mapToObj(ofPair)
                            .toList());
            for (int from = 0; from < pes; from++) {
                assertArrayEquals(ofPair.apply(from * pes + me), received.get(from));
            }
        }
    }

    static void javaArraysAreReducedInPlace(Shmem shmem) {
        Team world = shmem.world();
        int me = shmem.myPe();
        int pes = shmem.nPes();
        for (int length : new int[] {0, 5, 6, 1025, 40_001}) {
            long[] sums = LongStream.range(me, me + length).toArray();
            world.allReduce(Op.SUM, sums);
            assertArrayEquals(
                    LongStream.range(0, length)
                            .map(i -> i * pes + pes * (pes - 1L) / 2)
                            .toArray(),
                    sums);
            int[] highest = IntStream.range(me, me + length).toArray();
            world.allReduce(Op.MAX, highest);
            assertArrayEquals(IntStream.range(pes - 1, pes - 1 + length).toArray(), highest);
        }
        float[] floats = {me, -me};
        world.allReduce(Op.MIN, floats);
        assertArrayEquals(new float[] {0, 1 - pes}, floats);
        double[] doubles = new SplittableRandom(me).doubles(3000).toArray();
        world.allReduce(Op.SUM, doubles);
        assertArrayEquals(world.values(double[].class).broadcast(doubles, 0), doubles);
        assertThrows(IllegalArgumentException.class, () -> world.allReduce(Op.XOR, doubles));
    }
}
