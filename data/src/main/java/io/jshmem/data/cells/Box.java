package io.jshmem.data.cells;

import java.util.Arrays;

/**
 * The elements at {@code base + i * strides[0] + j * strides[1] + ...}, with the last index running fastest. Axes that
 * continue one another are merged, so that its rows are as long as can be.
 */
public final class Box implements Cells {
    /** Takes {@code count} elements, from {@code place} on and {@code step} apart. */
    public interface RowAction {
        void row(long place, long step, int count);
    }

    private final long base;
    private final long size;

    // Of two axes or more.
    private final long[] counts;
    private final long[] strides;

    public Box(long base, long[] counts, long[] strides) {
        long[] keptCounts = new long[counts.length + 2];
        long[] keptStrides = new long[counts.length + 2];
        Arrays.fill(keptCounts, 1);
        Arrays.fill(keptStrides, Long.MAX_VALUE);
        int first = keptCounts.length;
        long product = 1;
        for (int axis = counts.length - 1; axis >= 0; axis--) {
            product *= counts[axis];
            if (first < keptCounts.length && strides[axis] == keptCounts[first] * keptStrides[first]) {
                keptCounts[first] *= counts[axis];
            } else if (counts[axis] > 1) {
                keptCounts[--first] = counts[axis];
                keptStrides[first] = strides[axis];
            }
        }
        first = Math.min(first, keptCounts.length - 2);
        this.base = base;
        this.counts = Arrays.copyOfRange(keptCounts, first, keptCounts.length);
        this.strides = Arrays.copyOfRange(keptStrides, first, keptCounts.length);
        size = product;
    }

    /** Consecutive elements. */
    public static Box run(long first, long count) {
        return new Box(first, new long[] {count}, new long[] {1});
    }

    @Override
    public long size() {
        return size;
    }

    /** How many of the elements lie before a place. Only for a box whose places rise. */
    public long countBefore(long place) {
        long rest = place - base;
        long before = 0;
        long inner = size;
        for (int axis = 0; axis < counts.length && rest > 0 && size > 0; axis++) {
            long index = rest / strides[axis];
            if (index >= counts[axis]) {
                return before + inner;
            }
            inner /= counts[axis];
            before += index * inner;
            rest -= index * strides[axis];
        }
        return before + (rest > 0 && size > 0 ? 1 : 0);
    }

    /** Goes through {@code count} elements, from the one numbered {@code first} on. */
    public void forEachRow(long first, int count, RowAction action) {
        int last = counts.length - 1;
        long length = counts[last];
        long step = strides[last];
        for (long next = first, end = first + count; next < end; ) {
            // Dividing is slow, so it is done once for each plane of rows.
            long place = placeOf(next);
            long column = next % length;
            for (long rows = counts[last - 1] - next / length % counts[last - 1]; rows > 0 && next < end; rows--) {
                int taken = (int) Math.min(length - column, end - next);
                action.row(place, step, taken);
                next += taken;
                place += strides[last - 1] - column * step;
                column = 0;
            }
        }
    }

    private long placeOf(long number) {
        long place = base;
        for (int axis = counts.length - 1; number > 0; axis--) {
            place += number % counts[axis] * strides[axis];
            number /= counts[axis];
        }
        return place;
    }
}
