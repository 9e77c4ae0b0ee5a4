package io.jshmem.runtime.codec;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;

/** The length, and then the elements, copied in bulk. */
record PrimitiveArrayLayout(Class<?> arrayType, Class<?> elementType, int width, ValueLayout element)
        implements Layout {
    static PrimitiveArrayLayout of(Class<?> elementType) {
        ValueLayout element = switch (elementType.getName()) {
            case "boolean", "byte" -> ValueLayout.JAVA_BYTE;
            case "short" -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case "char" -> ValueLayout.JAVA_CHAR_UNALIGNED;
            case "int" -> ValueLayout.JAVA_INT_UNALIGNED;
            case "float" -> ValueLayout.JAVA_FLOAT_UNALIGNED;
            case "long" -> ValueLayout.JAVA_LONG_UNALIGNED;
            default -> ValueLayout.JAVA_DOUBLE_UNALIGNED;
        };
        return new PrimitiveArrayLayout(
                elementType.arrayType(),
                elementType,
                Wire.width(elementType),
                element.withOrder(ByteOrder.LITTLE_ENDIAN));
    }

    @Override
    public long measure(Object value, long size, int depth) {
        int length = Array.getLength(arrayType.cast(value));
        return Wire.bounded(size + Wire.countBytes(length) + (long) length * width);
    }

    @Override
    public int put(Object value, byte[] buffer, int at) {
        int length = Array.getLength(value);
        int start = Wire.putCount(buffer, at, length);
        if (value instanceof byte[] bytes) {
            System.arraycopy(bytes, 0, buffer, start, length);
        } else if (value instanceof boolean[] flags) {
            for (int i = 0; i < length; i++) {
                Wire.put(buffer, start + i, flags[i]);
            }
        } else {
            MemorySegment.copy(value, 0, MemorySegment.ofArray(buffer), element, start, length);
        }
        return start + length * width;
    }

    @Override
    public Object take(Cursor in, int depth) {
        long count = in.count();
        int start = in.skip(count * width);
        int length = (int) count;
        if (elementType == byte.class) {
            // With the copy right after the allocation, the JIT does not zero the array first.
            byte[] bytes = new byte[length];
            System.arraycopy(in.buffer, start, bytes, 0, length);
            return bytes;
        }
        Object array = Array.newInstance(elementType, length);
        if (array instanceof boolean[] flags) {
            for (int i = 0; i < length; i++) {
                flags[i] = Wire.booleanAt(in.buffer, start + i);
            }
        } else {
            MemorySegment.copy(MemorySegment.ofArray(in.buffer), element, start, array, 0, length);
        }
        return array;
    }
}
