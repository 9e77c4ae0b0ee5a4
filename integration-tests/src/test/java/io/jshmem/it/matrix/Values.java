package io.jshmem.it.matrix;

import java.util.Arrays;

/** Builds the contents that a case expects. */
final class Values {
    private Values() {}

    static long[] repeated(long value, int length) {
        long[] values = new long[length];
        Arrays.fill(values, value);
        return values;
    }

    static long[] part(long[] values, int from, int length) {
        return Arrays.copyOfRange(values, from, from + length);
    }

    /** A copy of {@code background} with {@code values} from index {@code at} on. */
    static long[] overlaid(long[] background, int at, long... values) {
        long[] result = background.clone();
        System.arraycopy(values, 0, result, at, values.length);
        return result;
    }

    /** 1 + 2 + ... + n. */
    static long triangle(long n) {
        return n * (n + 1) / 2;
    }
}
