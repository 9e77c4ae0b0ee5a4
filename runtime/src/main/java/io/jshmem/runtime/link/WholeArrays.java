package io.jshmem.runtime.link;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;

/**
 * Long values travel as the bytes of a primitive array. Most are their encoding, in a byte array; a value that is such
 * an array itself goes from the sender's array into the receiver's, with no copy of the whole between.
 */
public final class WholeArrays {
    /** The kind of a value that is encoded. */
    public static final int ENCODED = -1;

    private static final List<Class<?>> KINDS =
            List.of(byte.class, short.class, char.class, int.class, long.class, float.class, double.class);
    private static final int[] WIDTHS = {1, 2, 2, 4, 8, 4, 8};

    private WholeArrays() {}

    public static int kindOf(Object array) {
        return KINDS.indexOf(array.getClass().getComponentType());
    }

    public static Object allocate(int kind, int bytes) {
        return kind == ENCODED ? new byte[bytes] : Array.newInstance(KINDS.get(kind), bytes / WIDTHS[kind]);
    }

    public static Object copyOf(Object array) {
        Object copy = allocate(kindOf(array), (int) bytesOf(array).byteSize());
        bytesOf(copy).copyFrom(bytesOf(array));
        return copy;
    }

    /** Up to {@code most} bytes from {@code at} on, which may lie past the end. */
    public static MemorySegment piece(MemorySegment bytes, long at, long most) {
        long from = Math.min(at, bytes.byteSize());
        return bytes.asSlice(from, Math.min(most, bytes.byteSize() - from));
    }

    /** The bytes of a primitive array, or none for any other value. */
    public static MemorySegment bytesOf(Object value) {
        return switch (value) {
            case byte[] array -> MemorySegment.ofArray(array);
            case short[] array -> MemorySegment.ofArray(array);
            case char[] array -> MemorySegment.ofArray(array);
            case int[] array -> MemorySegment.ofArray(array);
            case long[] array -> MemorySegment.ofArray(array);
            case float[] array -> MemorySegment.ofArray(array);
            case double[] array -> MemorySegment.ofArray(array);
            default -> MemorySegment.NULL;
        };
    }
}
