package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.Context;
import io.jshmem.Op;
import io.jshmem.Pending;
import io.jshmem.RemoteLongs;
import io.jshmem.Signal;
import io.jshmem.Stride;
import io.jshmem.SymmetricLongs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One thread's random operations on cells that only it writes, beside a model of them. Wherever the memory model orders
 * two operations, the cells must show that order, whichever path each took: small ones come in bursts and one by one, and
 * large ones lie between.
 */
final class OrderModel {
    /** More than the largest operation that is batched. */
    static final int CELLS = 48;

    private final SymmetricLongs cells;
    private final Context context;
    private final SplittableRandom random;
    private final long base;
    private final long[][] model;

    /** By PE, the cells with a put, or an atomic, since the last fence. */
    private final BitSet[] put;

    private final BitSet[] updated;
    private final List<Runnable> checksAtQuiet = new ArrayList<>();

    OrderModel(SymmetricLongs cells, long base, Context context, int pes, long seed) {
        this.cells = cells;
        this.base = base;
        this.context = context;
        random = new SplittableRandom(seed);
        model = new long[pes][CELLS];
        put = Stream.generate(BitSet::new).limit(pes).toArray(BitSet[]::new);
        updated = Stream.generate(BitSet::new).limit(pes).toArray(BitSet[]::new);
    }

    void run(int phases) {
        for (int phase = 0; phase < phases; phase++) {
            boolean quick = random.nextBoolean();
            int pe = random.nextInt(model.length);
            for (int left = quick ? 150 : 8; left > 0; left--) {
                step(random.nextInt(10) == 0 ? random.nextInt(model.length) : pe, quick && left > 10 ? 6 : 13);
                if (!quick) {
                    LockSupport.parkNanos(30_000);
                }
            }
            if (random.nextInt(3) == 0) {
                readBack();
            }
        }
        readBack();
    }

    /** The first six kinds are small and do not wait. */
    private void step(int pe, int kinds) {
        RemoteLongs there = cells.on(pe, context);
        long[] expected = model[pe];
        int i = random.nextInt(4);
        long at = base + i;
        long value = random.nextLong();
        long before = expected[i];
        switch (random.nextInt(kinds)) {
            case 0 -> write(pe, i, 1, values -> there.put(at, values[0]));
            case 1 -> write(pe, i, 3, values -> there.putNbi(at, values, 0, 3));
            case 2 -> update(pe, i, before + value, () -> there.add(at, value));
            case 3 -> update(pe, i, before ^ value, () -> there.xor(at, value));
            case 4 -> update(pe, i, before * value, () -> there.accumulate(Op.PROD, at, new long[] {value}));
            case 5 ->
                update(pe, i, value, () -> {
                    Pending<Long> old = there.swapNbi(at, value);
                    checksAtQuiet.add(() -> assertEquals(before, old.get(), "swapNbi"));
                });
            case 6, 7 -> write(pe, 0, CELLS, values -> there.put(base, values));
            case 8 -> update(pe, i, before | value, () -> assertEquals(before, there.fetchOr(at, value), "fetchOr"));
            case 9 ->
                update(pe, i, value, () -> assertEquals(before, there.compareSwap(at, before, value), "compareSwap"));
            case 10 ->
                update(pe, i, value, () -> {
                    long[] old = new long[1];
                    there.compareSwap(at, new long[] {before}, new long[] {value}, old);
                    assertEquals(before, old[0], "vector compareSwap");
                });
            case 11 -> write(pe, i, 2, values -> there.putStrided(at, values, Stride.elements(1, 1, 2)));
            default -> {
                int length = random.nextBoolean() ? 1 : CELLS - 4;
                Signal signal = Signal.add(cells, at, value);
                update(
                        pe,
                        i,
                        before + value,
                        () -> write(pe, 4, length, values -> there.putSignal(base + 4, values, signal)));
                updated[pe].set(i);
            }
        }
    }

    private void write(int pe, int from, int count, Consumer<long[]> operation) {
        if (!put[pe].get(from, from + count).isEmpty()
                || !updated[pe].get(from, from + count).isEmpty()) {
            fence();
        }
        long[] values = random.longs(count).toArray();
        operation.accept(values);
        System.arraycopy(values, 0, model[pe], from, count);
        put[pe].set(from, from + count);
    }

    /** Atomics on one PE keep their order with no fence. */
    private void update(int pe, int i, long result, Runnable operation) {
        if (put[pe].get(i)) {
            fence();
        }
        operation.run();
        model[pe][i] = result;
        updated[pe].set(i);
    }

    private void fence() {
        context.fence();
        Stream.of(put, updated).flatMap(Arrays::stream).forEach(BitSet::clear);
    }

    private void readBack() {
        context.quiet();
        checksAtQuiet.forEach(Runnable::run);
        checksAtQuiet.clear();
        for (int pe = 0; pe < model.length; pe++) {
            long[] seen = new long[CELLS];
            for (int i = 0; i < CELLS; i++) {
                cells.on(pe, context).getNbi(base + i, seen, i, 1);
            }
            context.quiet(pe);
            assertArrayEquals(model[pe], seen, "the cells on PE " + pe);
        }
    }
}
