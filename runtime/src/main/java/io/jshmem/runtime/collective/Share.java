package io.jshmem.runtime.collective;

import io.jshmem.memheap.Sizes;

/** The bytes {@code start} to {@code end} of a buffer, which one of several members works on. It may be empty. */
record Share(long start, long end) {
    /** A unit of whole cache lines, and so of whole complex numbers. */
    static final int WHOLE_ELEMENTS = 64;

    /** Share number {@code index} of {@code count}. All but the last are equal, and whole multiples of {@code unit}. */
    static Share of(long bytes, int index, int count, long unit) {
        long each = Sizes.roundUp(Math.ceilDiv(bytes, count), unit);
        return new Share(Math.min(bytes, index * each), Math.min(bytes, (index + 1) * each));
    }

    Share half(boolean lower) {
        long middle = start + of(bytes(), 0, 2, WHOLE_ELEMENTS).end;
        return lower ? new Share(start, middle) : new Share(middle, end);
    }

    long bytes() {
        return end - start;
    }
}
