package io.jshmem.it.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.CollectiveMismatchException;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Holds each collective against a sequential model, at the sizes on both sides of each change of algorithm, on the world
 * and on teams split by a random key. Every member can compute every other's input.
 */
public final class CollectiveModelCases {
    private static final long SEED = Long.getLong("matrix.seed", 1);

    /** In longs: the ballot's own words, all attachments together, one in a node, one across nodes, and with {@code matrix.large} a chunk and two windows. */
    private static final int[] THRESHOLDS = Boolean.getBoolean("matrix.large")
            ? new int[] {5, 512, 1024, 8320, 32_768, 131_072}
            : new int[] {5, 512, 8320};

    private final Team team;
    private final int me;
    private final int size;
    private final SymmetricLongs dest;
    private final SymmetricLongs source;
    private long salt = SEED;

    private CollectiveModelCases(Team team, SymmetricLongs dest, SymmetricLongs source) {
        this.team = team;
        this.dest = dest;
        this.source = source;
        me = team.myPe();
        size = team.nPes();
    }

    static void collectivesAgreeWithTheModelAroundEachThreshold(Shmem shmem) {
        onEachTeam(shmem, model -> model.lengths().forEach(model::checkAll));
    }

    @MinPes(2)
    static void membersOnBothSidesOfAThresholdGetAMismatch(Shmem shmem) {
        onEachTeam(shmem, model -> {
            if (model.size > 1) {
                Arrays.stream(THRESHOLDS).forEach(model::checkMismatch);
            }
        });
    }

    @MinPes(2)
    static void aCollectInPlaceRefusesAMisplacedPart(Shmem shmem) {
        SymmetricLongs all = shmem.allocateLongs(shmem.nPes() + 1L);
        all.fill(shmem.myPe());
        boolean wrong = shmem.myPe() == 1;
        assertThatThrownBy(() -> shmem.world().collect(all, all.slice(wrong ? 2 : shmem.myPe(), 1)))
                .isInstanceOf(wrong ? IllegalArgumentException.class : CollectiveMismatchException.class)
                .hasMessageContaining("starts at index 1");
        assertThat(all.toArray()).containsOnly(shmem.myPe());
        all.free();
    }

    private static void onEachTeam(Shmem shmem, Consumer<CollectiveModelCases> check) {
        long room = THRESHOLDS[THRESHOLDS.length - 1] + 4L * shmem.nPes();
        SymmetricLongs dest = shmem.allocateLongs(room);
        SymmetricLongs source = shmem.allocateLongs(room);
        check.accept(new CollectiveModelCases(shmem.world(), dest, source));
        SplittableRandom random = new SplittableRandom(SEED * 31 + shmem.myPe());
        Team shuffled =
                shmem.world().split(random.nextInt(5) / 4, random.nextInt()).orElseThrow();
        check.accept(new CollectiveModelCases(shuffled, dest, source));
        shuffled.destroy();
        dest.free();
        source.free();
    }

    /** Some thresholds hold for all members' data together, or for that of a node. */
    private IntStream lengths() {
        IntStream whole = Arrays.stream(THRESHOLDS).flatMap(limit -> IntStream.of(limit, limit + 1));
        return IntStream.concat(whole, IntStream.of(0, 512 / size, 512 / size + 1, 2048 / size + 1))
                .distinct();
    }

    private void checkAll(int length) {
        SplittableRandom random = new SplittableRandom(++salt);
        int root = random.nextInt(size);
        SymmetricLongs from = source.slice(0, length);
        SymmetricLongs to = random.nextBoolean() ? from : dest.slice(0, length);
        check("broadcast", from, to, () -> team.broadcast(to, from, root), i -> input(root, i));
        check("allReduce", from, to, () -> team.allReduce(Op.SUM, to, from), i -> sumBelow(size, i));
        check("inclusiveScan", from, to, () -> team.inclusiveScan(Op.SUM, to, from), i -> sumBelow(me + 1, i));
        check("exclusiveScan", from, to, () -> team.exclusiveScan(Op.SUM, to, from), i -> sumBelow(me, i));
        Runnable onJavaArray = () -> {
            long[] plain = from.toArray();
            team.allReduce(Op.SUM, plain);
            to.copyFrom(0, plain);
        };
        check("allReduce of a Java array", from, to, onJavaArray, i -> sumBelow(size, i));
        for (int each : new int[] {length / size, Math.ceilDiv(length, size)}) {
            SymmetricLongs blocks = source.slice(0, (long) each * size);
            SymmetricLongs turned = random.nextBoolean() ? blocks : dest.slice(0, blocks.length());
            check(
                    "allToAll",
                    blocks,
                    turned,
                    () -> team.allToAll(turned, blocks),
                    i -> input(i / each, me * each + i % each));
        }
        checkCollect(length, random, false);
        checkCollect(length, random, true);
    }

    private void checkCollect(int total, SplittableRandom random, boolean inPlace) {
        int[] starts = IntStream.concat(IntStream.of(0, total), random.ints(size - 1, 0, total + 1))
                .sorted()
                .toArray();
        SymmetricLongs all = dest.slice(0, total);
        int mine = starts[me + 1] - starts[me];
        SymmetricLongs part = inPlace ? all.slice(starts[me], mine) : source.slice(0, mine);
        IntToLongFunction expected = i -> {
            int owner = 0;
            while (starts[owner + 1] <= i) {
                owner++;
            }
            return input(owner, i - starts[owner]);
        };
        check("collect", part, all, () -> assertEquals(total, team.collect(all, part)), expected);
    }

    private void checkMismatch(int limit) {
        boolean odd = me == size - 1;
        SymmetricLongs from = source.slice(0, odd ? limit + size : limit - limit % size);
        SymmetricLongs to = dest.slice(0, from.length());
        SymmetricLongs blocks = from.slice(0, from.length() / size * size);
        dest.fill(-7);
        Witness.assertEachThrows(
                CollectiveMismatchException.class,
                () -> team.broadcast(to, from, 0),
                () -> team.allReduce(Op.SUM, to, from),
                () -> team.allReduce(Op.SUM, from.toArray()),
                () -> team.inclusiveScan(Op.SUM, to, from),
                () -> team.allToAll(dest.slice(0, blocks.length()), blocks),
                odd ? team::sync : () -> team.collect(dest, source.slice(0, 1)));
        assertThat(dest.toArray()).containsOnly(-7);
        checkAll(size + 6);
    }

    private void check(
            String call, SymmetricLongs from, SymmetricLongs to, Runnable collective, IntToLongFunction model) {
        salt++;
        from.copyFrom(
                0,
                IntStream.range(0, (int) from.length())
                        .mapToLong(i -> input(me, i))
                        .toArray());
        collective.run();
        long[] expected = IntStream.range(0, (int) to.length()).mapToLong(model).toArray();
        assertArrayEquals(expected, to.toArray(), () -> call + " into " + to + " on " + team + ", seed " + SEED);
    }

    private long input(int member, int i) {
        return (salt + 1_000_003L * member + 1) * (2L * i + 0x9E3779B97F4A7C15L);
    }

    private long sumBelow(int members, int i) {
        long sum = 0;
        for (int member = 0; member < members; member++) {
            sum += input(member, i);
        }
        return sum;
    }
}
