package io.jshmem.runtime.message;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;

/**
 * Long messages travel as the bytes of a primitive array. Most are their encoding, in a byte array; a message that is such
 * an array itself goes from the sender's array into the receiver's, with no copy of the whole between.
 */
final class WholeArrays {
    /** The kind of a message that is encoded. */
    static final int ENCODED = -1;

    private static final List<Class<?>> KINDS =
            List.of(byte.class, short.class, char.class, int.class, long.class, float.class, double.class);
    private static final int[] WIDTHS = {1, 2, 2, 4, 8, 4, 8};

    private WholeArrays() {}

    static int kindOf(Object array) {
        return KINDS.indexOf(array.getClass().getComponentType());
    }

    static Object allocate(int kind, int bytes) {
        return kind == ENCODED ? new byte[bytes] : Array.newInstance(KINDS.get(kind), bytes / WIDTHS[kind]);
    }

    /** The bytes of a primitive array, or none for any other value. */
    static MemorySegment bytesOf(Object value) {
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
