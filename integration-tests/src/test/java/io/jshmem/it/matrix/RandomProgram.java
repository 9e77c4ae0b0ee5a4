package io.jshmem.it.matrix;

import io.jshmem.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A seeded list of steps, and a model that performs them one after another on plain arrays for all PEs. */
final class RandomProgram {
    static final int BUFFERS = 3;
    static final int CAPACITY = 700;
    private static final int[] LENGTHS = {0, 1, 3, 0, 5, 8, 40, CAPACITY};
    private static final List<Op> OPS = List.of(Op.SUM, Op.XOR, Op.MIN, Op.MAX_UNSIGNED);

    private static final List<Kind> KINDS = List.of(Kind.values());

    enum Kind {
        REFILL,
        BROADCAST,
        COLLECT,
        ALL_TO_ALL,
        ALL_TO_ALL_V,
        ALL_REDUCE,
        INCLUSIVE_SCAN,
        EXCLUSIVE_SCAN,
        SCALAR_REDUCE,
        SEND_WITH_SIGNAL,
        SEND_WITH_FENCE,
        FETCH,
        ADD
    }

    /** A strided split of the world. */
    record Split(int start, int stride, int size) {
        int pe(int member) {
            return start + stride * member;
        }
    }

    /** The members of {@code team} act. Point-to-point kinds go from each member to the one {@code root} further on. */
    record Step(int number, Kind kind, int team, int dest, int source, int length, int root, Op op) {
        /** What member {@code from} gives to member {@code to} where lengths are uneven; they fit for any team size. */
        int uneven(int from, int to, int members) {
            return Math.min(LENGTHS[(number + 3 * from + to) % LENGTHS.length], CAPACITY / members);
        }
    }

    final List<Split> teams = new ArrayList<>();
    final List<Step> steps = new ArrayList<>();

    /** By PE, buffer and index. */
    final long[][][] memory;

    final long[] counters;

    RandomProgram(long seed, int pes, int stepCount) {
        SplittableRandom random = new SplittableRandom(seed);
        memory = new long[pes][BUFFERS][];
        counters = new long[pes];
        for (int pe = 0; pe < pes; pe++) {
            for (int buffer = 0; buffer < BUFFERS; buffer++) {
                memory[pe][buffer] = Element.LONGS.pattern(pe, -1 - buffer, CAPACITY);
            }
        }
        teams.add(new Split(0, 1, pes));
        for (int i = 0; i < 4; i++) {
            int start = random.nextInt(pes);
            int stride = (1 + random.nextInt(2)) * (start < pes / 2 ? 1 : -1);
            teams.add(new Split(start, stride, 1 + (stride > 0 ? pes - 1 - start : start) / Math.abs(stride)));
        }
        for (int number = 0; number < stepCount; number++) {
            steps.add(randomStep(number, random));
        }
    }

    /** Moves the model past {@code step}. */
    void perform(Step step) {
        Split team = teams.get(step.team());
        long[][] sources = IntStream.range(0, team.size())
                .mapToObj(member -> memory[team.pe(member)][step.source()].clone())
                .toArray(long[][]::new);
        for (int member = 0; member < team.size(); member++) {
            long[] result = resultOf(step, member, sources);
            System.arraycopy(result, 0, memory[team.pe(member)][step.dest()], 0, result.length);
            if (step.kind() == Kind.ADD) {
                counters[team.pe((member + step.root()) % team.size())] += sources[member][0];
            }
        }
    }

    private Step randomStep(int number, SplittableRandom random) {
        Kind kind = KINDS.get(random.nextInt(KINDS.size()));
        int team = random.nextInt(teams.size());
        int dest = random.nextInt(BUFFERS);
        boolean mayBeInPlace = kind.compareTo(Kind.ALL_REDUCE) >= 0;
        int source = (dest + random.nextInt(mayBeInPlace ? 0 : 1, BUFFERS)) % BUFFERS;
        int length = LENGTHS[random.nextInt(LENGTHS.length)];
        int root = random.nextInt(teams.get(team).size());
        return new Step(number, kind, team, dest, source, length, root, OPS.get(random.nextInt(OPS.size())));
    }

    /** What the step leaves at the start of a member's dest. */
    private static long[] resultOf(Step step, int member, long[][] sources) {
        int size = sources.length;
        int each = step.length() / size;
        return switch (step.kind()) {
            case REFILL -> Element.LONGS.pattern(member, step.number(), CAPACITY);
            case BROADCAST -> Values.part(sources[step.root()], 0, step.length());
            case COLLECT -> concatenated(size, from -> Values.part(sources[from], 0, step.uneven(from, 0, size)));
            case ALL_TO_ALL -> concatenated(size, from -> Values.part(sources[from], member * each, each));
            case ALL_TO_ALL_V ->
                concatenated(size, from -> {
                    int before = IntStream.range(0, member)
                            .map(to -> step.uneven(from, to, size))
                            .sum();
                    return Values.part(sources[from], before, step.uneven(from, member, size));
                });
            case ALL_REDUCE -> combined(step.op(), sources, size, step.length());
            case INCLUSIVE_SCAN -> combined(step.op(), sources, member + 1, step.length());
            case EXCLUSIVE_SCAN -> combined(step.op(), sources, member, step.length());
            case SCALAR_REDUCE -> combined(step.op(), sources, size, 1);
            case SEND_WITH_SIGNAL, SEND_WITH_FENCE, FETCH ->
                Values.part(sources[Math.floorMod(member - step.root(), size)], 0, step.length());
            case ADD -> new long[0];
        };
    }

    private static long[] concatenated(int size, IntFunction<long[]> block) {
        return IntStream.range(0, size)
                .mapToObj(block)
                .flatMapToLong(Arrays::stream)
                .toArray();
    }

    private static long[] combined(Op op, long[][] sources, int members, int length) {
        long[] result = Element.LONGS.identity(op, length);
        for (int member = 0; member < members; member++) {
            result = Element.LONGS.combine(op, result, sources[member]);
        }
        return result;
    }
}
