package io.jshmem.it.matrix;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.CollectiveMismatchException;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import io.jshmem.Team;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The collectives on Java arrays and segments, against a sequential model, with seeded kinds of buffer, sizes, roots and
 * teams; and {@code together}. Every member can compute every other's input.
 */
public final class LocalCollectiveCases {
    private static final long SEED = Long.getLong("matrix.seed", 1);

    /** In bytes, on both sides of each change of algorithm: a cache line, an attachment, a piece, a window, a chunk. */
    private static final int[] SIZES = {0, 8, 48, 2000, 8192, 8200, 40_000, 66_000, 70_000, 600_000};

    private record Kind(int width, IntFunction<Object> allocate) {}

    private final Team team;
    private final int me;
    private final int size;
    private final SplittableRandom random;
    private final Kind kind;
    private final long salt;

    private LocalCollectiveCases(Team team, SplittableRandom random, Arena arena) {
        this.team = team;
        this.random = random;
        me = team.myPe();
        size = team.nPes();
        salt = random.nextLong();
        kind = List.of(
                        new Kind(8, double[]::new),
                        new Kind(8, long[]::new),
                        new Kind(4, float[]::new),
                        new Kind(4, int[]::new),
                        new Kind(1, length -> arena.allocate(length + 3L).asSlice(3)),
                        new Kind(
                                1,
                                length -> MemorySegment.ofArray(new byte[length + 1])
                                        .asSlice(1)))
                .get(random.nextInt(6));
    }

    static void agreeWithTheModel(Shmem shmem) {
        SplittableRandom own = new SplittableRandom(SEED * 37 + shmem.myPe());
        Team shuffled = shmem.world().split(own.nextInt(5) / 4, own.nextInt()).orElseThrow();
        for (Team team : List.of(shmem.world(), shuffled)) {
            SplittableRandom random = new SplittableRandom(SEED + team.nPes());
            for (int bytes : SIZES) {
                try (Arena arena = Arena.ofConfined()) {
                    new LocalCollectiveCases(team, random, arena).checkAll(bytes);
                }
            }
        }
        shuffled.destroy();
    }

    static void aSegmentCollectsInPlace(Shmem shmem) {
        for (int each : new int[] {3, 30_000}) {
            MemorySegment all = MemorySegment.ofArray(new byte[each * shmem.nPes()]);
            MemorySegment mine = all.asSlice((long) each * shmem.myPe(), each).fill((byte) (shmem.myPe() + 1));
            assertEquals(all.byteSize(), shmem.world().collect(all, mine));
            for (int i = 0; i < all.byteSize(); i++) {
                assertEquals((byte) (i / each + 1), all.get(JAVA_BYTE, i));
            }
        }
    }

    static void longSumsHaveTheSameBitsOnEveryMember(Shmem shmem) {
        for (int length : new int[] {3, 1000, 9001, 150_001}) {
            double[] sums = new SplittableRandom(shmem.myPe()).doubles(length).toArray();
            shmem.world().allReduce(Op.SUM, sums);
            double[] first = sums.clone();
            shmem.world().broadcast(first, 0);
            assertArrayEquals(first, sums);
            double[] expected = new double[length];
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                SplittableRandom theirs = new SplittableRandom(pe);
                Arrays.setAll(expected, i -> expected[i] + theirs.nextDouble());
            }
            assertArrayEquals(expected, sums, 1e-12 * shmem.nPes());
        }
    }

    @MinPes(2)
    static void aMistakeFailsOnEveryMemberAndChangesNothing(Shmem shmem) {
        Team world = shmem.world();
        int pes = shmem.nPes();
        boolean odd = shmem.myPe() == pes - 1;
        for (int each : new int[] {1, 20_000}) {
            long[] dest = new long[each * pes];
            long[] src = Values.repeated(5, each * pes);
            int[] counts = IntStream.generate(() -> each).limit(pes).toArray();
            Witness.assertEachThrows(
                    CollectiveMismatchException.class,
                    () -> world.broadcast(odd ? new long[each * pes + 1] : shmem.myPe() == 0 ? src : dest, 0),
                    () -> world.broadcast(dest, odd ? 1 : 0),
                    odd
                            ? () -> world.allToAll(new double[each * pes], new double[each * pes])
                            : () -> world.allToAll(dest, src),
                    odd ? () -> world.broadcast(MemorySegment.ofArray(src), 0) : () -> world.broadcast(dest, 0));
            Witness.assertEachThrows(
                    odd ? IllegalArgumentException.class : CollectiveMismatchException.class,
                    () -> world.allToAll(odd ? new long[0] : dest, src),
                    () -> world.collect(odd ? new long[each] : dest, new long[each]),
                    () -> world.allToAllV(odd ? new long[each] : dest, src, counts),
                    () -> world.allToAllV(odd ? src : dest, src, counts),
                    () -> world.allToAllV(dest, src, odd ? new int[pes + 1] : counts),
                    () -> world.broadcast(
                            odd ? MemorySegment.ofArray(dest).asReadOnly() : MemorySegment.ofArray(dest), 0));
            Witness.assertEachThrows(
                    odd ? NullPointerException.class : CollectiveMismatchException.class,
                    () -> world.collect(odd ? null : dest, src));
            assertThat(dest).containsOnly(0);
            assertArrayEquals(counts, world.allToAllV(dest, src, counts));
            assertThat(dest).containsOnly(5);
        }
    }

    /** The fault comes in mid-stream, after the members have agreed. */
    @MinPes(2)
    static void aFileThatWasCutFailsOnEveryMember(Shmem shmem) throws IOException {
        Team world = shmem.world();
        boolean odd = shmem.myPe() == 1;
        for (int each : new int[] {64, 200_000}) {
            int bytes = each * shmem.nPes();
            MemorySegment sound = MemorySegment.ofArray(new byte[bytes]);
            MemorySegment other = odd ? cutFile(bytes) : MemorySegment.ofArray(new byte[bytes]);
            Witness.assertEachThrows(
                    odd ? InternalError.class : CollectiveMismatchException.class,
                    () -> world.broadcast(other, 0),
                    () -> world.broadcast(other, 1),
                    () -> world.allToAll(other, sound),
                    () -> world.allToAll(sound, other),
                    () -> world.collect(sound, other.asSlice(0, each)));
            assertEquals(
                    List.of(7),
                    world.values(Integer.class).allGather(7).stream().distinct().toList());
        }
    }

    static void togetherReturnsEachMembersResultOrFailsOnAll(Shmem shmem) {
        Team world = shmem.world();
        boolean last = shmem.myPe() == shmem.nPes() - 1;
        assertEquals(shmem.myPe(), world.together("own number", shmem::myPe));
        assertThat(world.<Object>together("nothing", () -> null)).isNull();
        assertThatThrownBy(() -> world.together("reading", () -> last ? Files.size(Path.of("no such file")) : 0))
                .isExactlyInstanceOf(last ? ShmemException.class : CollectiveMismatchException.class)
                .hasMessageContaining("no such file")
                .hasStackTraceContaining("Files.size")
                .matches(thrown -> !last || thrown.getCause() instanceof IOException);
        assertThatThrownBy(() -> world.together("nested", () -> last ? world.allReduce(Op.SUM, 1L) : 0))
                .isInstanceOf(last ? IllegalStateException.class : CollectiveMismatchException.class)
                .hasMessageContaining("within together(nested)");
        if (shmem.nPes() > 1) {
            int[] runs = {0};
            assertThrows(CollectiveMismatchException.class, () -> world.together(last ? "Aa" : "BB", () -> runs[0]++));
            assertEquals(0, runs[0]);
        }
    }

    private void checkAll(int bytes) {
        int length = bytes / kind.width;
        int root = random.nextInt(size);
        Object shared = buffer(length, (_, i) -> input(me, i));
        Calls.call(team, "broadcast", shared, root);
        check("broadcast", shared, buffer(length, (_, i) -> input(root, i)));

        int each = length / size;
        Object source = buffer(each * size, (_, i) -> input(me, i));
        Object dest = random.nextBoolean() ? source : kind.allocate.apply(each * size);
        Calls.call(team, "allToAll", dest, source);
        check("allToAll", dest, buffer(each * size, (_, i) -> input(i / each, me * each + i % each)));

        int[] lengths = random.nextBoolean()
                ? IntStream.generate(() -> each).limit(size).toArray()
                : random.ints(size, 0, 2 * each + 1).toArray();
        Object all = kind.allocate.apply(IntStream.of(lengths).sum() + 2);
        Number total = (Number) Calls.call(team, "collect", all, buffer(lengths[me], (_, i) -> input(me, i)));
        assertEquals(IntStream.of(lengths).sum(), total.intValue());
        check("collect", all, joined(lengths, this::input));

        int[][] counts = new int[size][];
        Arrays.setAll(
                counts,
                _ -> random.ints(size, -each / 2, 2 * each + 1)
                        .map(n -> Math.max(0, n))
                        .toArray());
        int[] coming = IntStream.range(0, size).map(from -> counts[from][me]).toArray();
        Object sent = joined(counts[me], (to, i) -> input(me * size + to, i));
        Object received = kind.allocate.apply(IntStream.of(coming).sum() + 2);
        if (kind.width == 1) {
            long[] asked = IntStream.of(counts[me]).asLongStream().toArray();
            assertArrayEquals(IntStream.of(coming).asLongStream().toArray(), (long[])
                    Calls.call(team, "allToAllV", received, sent, asked));
        } else {
            assertArrayEquals(coming, (int[]) Calls.call(team, "allToAllV", received, sent, counts[me]));
        }
        check("allToAllV", received, joined(coming, (from, i) -> input(from * size + me, i)));
    }

    private void check(String call, Object actual, Object expected) {
        assertEquals(
                -1,
                bytesOf(actual).mismatch(bytesOf(expected)),
                () -> call + " of " + bytesOf(actual) + " on " + team + ", seed " + SEED);
    }

    private Object buffer(int length, IntBinaryOperator values) {
        Object buffer = kind.allocate.apply(length);
        fill(bytesOf(buffer), 0, length, 0, values);
        return buffer;
    }

    /** The blocks end to end, and two zeros. */
    private Object joined(int[] lengths, IntBinaryOperator values) {
        Object buffer = kind.allocate.apply(IntStream.of(lengths).sum() + 2);
        for (int block = 0, at = 0; block < lengths.length; at += lengths[block++]) {
            fill(bytesOf(buffer), at, lengths[block], block, values);
        }
        return buffer;
    }

    private void fill(MemorySegment memory, int at, int length, int block, IntBinaryOperator values) {
        byte[] bytes = new byte[length * kind.width];
        for (int i = 0; i < length; i++) {
            int value = values.applyAsInt(block, i);
            for (int b = 0; b < kind.width; b++) {
                bytes[i * kind.width + b] = (byte) (value >>> (3 * b));
            }
        }
        MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, (long) at * kind.width, bytes.length);
    }

    private int input(int member, int i) {
        return (int) (((salt + 1_000_003L * member + i) * 0x9E3779B97F4A7C15L) >>> 32);
    }

    private static MemorySegment bytesOf(Object buffer) {
        return switch (buffer) {
            case double[] array -> MemorySegment.ofArray(array);
            case long[] array -> MemorySegment.ofArray(array);
            case float[] array -> MemorySegment.ofArray(array);
            case int[] array -> MemorySegment.ofArray(array);
            default -> (MemorySegment) buffer;
        };
    }

    private static MemorySegment cutFile(int size) throws IOException {
        try (var file = FileChannel.open(
                Files.createTempFile("cut", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, size, Arena.ofAuto());
            file.truncate(0);
            return mapped;
        }
    }
}
