package io.jshmem.runtime.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The smallest parts of an encoding. Primitives are little-endian. A count is an unsigned int in groups of seven bits,
 * the lowest first. Each {@code put} returns the position after what it wrote.
 *
 * <p>The classes that {@link RecordCompiler} makes call the primitives' methods by name.
 */
final class Wire {
    static final int MAX_COUNT_BYTES = 5;

    private static final VarHandle SHORT = view(short[].class);
    private static final VarHandle CHAR = view(char[].class);
    private static final VarHandle INT = view(int[].class);
    private static final VarHandle LONG = view(long[].class);
    private static final VarHandle FLOAT = view(float[].class);
    private static final VarHandle DOUBLE = view(double[].class);

    private Wire() {}

    private static VarHandle view(Class<?> arrayType) {
        return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
    }

    /** The bytes that a primitive of this type takes. */
    static int width(Class<?> primitive) {
        return switch (primitive.getName()) {
            case "boolean", "byte" -> 1;
            case "short", "char" -> 2;
            case "int", "float" -> 4;
            default -> 8;
        };
    }

    /** FNV-1a. */
    static long fingerprint(CharSequence description) {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < description.length(); i++) {
            hash = (hash ^ description.charAt(i)) * 0x100000001b3L;
        }
        return hash;
    }

    /** Passes on a running size. Layouts call it as they go, so that a huge value is refused early. */
    static long bounded(long bytes) {
        if (bytes > Format.MAX_BYTES) {
            throw Refusals.tooLarge(bytes);
        }
        return bytes;
    }

    /** The depth inside one more record. */
    static int deeper(int depth) {
        if (depth >= Format.MAX_DEPTH) {
            throw new DeepStack.TooDeep();
        }
        return depth + 1;
    }

    static int countBytes(int count) {
        return (count & ~0x7f) == 0 ? 1 : (38 - Integer.numberOfLeadingZeros(count)) / 7;
    }

    static int putCount(byte[] buffer, int at, int count) {
        while ((count & ~0x7f) != 0) {
            buffer[at++] = (byte) (count | 0x80);
            count >>>= 7;
        }
        buffer[at] = (byte) count;
        return at + 1;
    }

    static int put(byte[] buffer, int at, boolean value) {
        buffer[at] = (byte) (value ? 1 : 0);
        return at + 1;
    }

    static int put(byte[] buffer, int at, byte value) {
        buffer[at] = value;
        return at + 1;
    }

    /** The JIT merges such stores into one. A handle's helpers stay calls if the JDK's profile of them is young. */
    static int put(byte[] buffer, int at, short value) {
        buffer[at] = (byte) value;
        buffer[at + 1] = (byte) (value >> 8);
        return at + 2;
    }

    static int put(byte[] buffer, int at, char value) {
        return put(buffer, at, (short) value);
    }

    static int put(byte[] buffer, int at, int value) {
        buffer[at] = (byte) value;
        buffer[at + 1] = (byte) (value >> 8);
        buffer[at + 2] = (byte) (value >> 16);
        buffer[at + 3] = (byte) (value >> 24);
        return at + 4;
    }

    static int put(byte[] buffer, int at, long value) {
        buffer[at] = (byte) value;
        buffer[at + 1] = (byte) (value >> 8);
        buffer[at + 2] = (byte) (value >> 16);
        buffer[at + 3] = (byte) (value >> 24);
        buffer[at + 4] = (byte) (value >> 32);
        buffer[at + 5] = (byte) (value >> 40);
        buffer[at + 6] = (byte) (value >> 48);
        buffer[at + 7] = (byte) (value >> 56);
        return at + 8;
    }

    static int put(byte[] buffer, int at, float value) {
        return put(buffer, at, Float.floatToRawIntBits(value));
    }

    static int put(byte[] buffer, int at, double value) {
        return put(buffer, at, Double.doubleToRawLongBits(value));
    }

    /** Zeros, so that equal values have equal bytes. */
    static int pad(byte[] buffer, int at, int count) {
        for (int i = 0; i < count; i++) {
            buffer[at + i] = 0;
        }
        return at + count;
    }

    static boolean booleanAt(byte[] buffer, int at) {
        int flag = buffer[at] & 0xff;
        if (flag > 1) {
            throw Refusals.notOneOf("a flag", flag, 2);
        }
        return flag != 0;
    }

    static byte byteAt(byte[] buffer, int at) {
        return buffer[at];
    }

    static short shortAt(byte[] buffer, int at) {
        return (short) SHORT.get(buffer, at);
    }

    static char charAt(byte[] buffer, int at) {
        return (char) CHAR.get(buffer, at);
    }

    static int intAt(byte[] buffer, int at) {
        return (int) INT.get(buffer, at);
    }

    static long longAt(byte[] buffer, int at) {
        return (long) LONG.get(buffer, at);
    }

    static float floatAt(byte[] buffer, int at) {
        return (float) FLOAT.get(buffer, at);
    }

    static double doubleAt(byte[] buffer, int at) {
        return (double) DOUBLE.get(buffer, at);
    }
}
