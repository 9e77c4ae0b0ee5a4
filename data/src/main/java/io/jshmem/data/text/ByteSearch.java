package io.jshmem.data.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds ASCII bytes, eight at a time: after an xor, the one that is sought is zero. */
public final class ByteSearch {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;

    private ByteSearch() {}

    /** The index of the first byte that is {@code a} or {@code b}, or else {@code to}. */
    public static int first(byte[] bytes, int from, int to, int a, int b) {
        int i = from;
        for (; i <= to - Long.BYTES; i += Long.BYTES) {
            long word = (long) WORD.get(bytes, i);
            long x = word ^ (a * ONES);
            long y = word ^ (b * ONES);
            long found = (((x - ONES) & ~x) | ((y - ONES) & ~y)) & (ONES << 7);
            if (found != 0) {
                return i + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (i < to && bytes[i] != a && bytes[i] != b) {
            i++;
        }
        return i;
    }
}
