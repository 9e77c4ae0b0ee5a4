package io.jshmem.it.matrix;

import io.jshmem.Op;
import io.jshmem.Shmem;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The six element types, and the arithmetic expected of them. Cases hold every value as a {@code long}; floating-point
 * ones are whole and small, so that no order of evaluation rounds.
 */
enum Element {
    BYTES("Bytes", ValueLayout.JAVA_BYTE),
    SHORTS("Shorts", ValueLayout.JAVA_SHORT),
    INTS("Ints", ValueLayout.JAVA_INT),
    LONGS("Longs", ValueLayout.JAVA_LONG),
    FLOATS("Floats", ValueLayout.JAVA_FLOAT),
    DOUBLES("Doubles", ValueLayout.JAVA_DOUBLE);

    static final List<Element> WITH_ATOMICS = List.of(INTS, LONGS, FLOATS, DOUBLES);
    static final List<Element> WITH_WAITS = List.of(INTS, LONGS);

    final String plural;
    final int width;

    @SuppressWarnings("ImmutableEnumChecker") // layouts are immutable
    final ValueLayout layout;

    Element(String plural, ValueLayout layout) {
        this.plural = plural;
        this.layout = layout;
        width = (int) layout.byteSize();
    }

    TypedArray allocate(Shmem shmem, long length) {
        return new TypedArray(this, Calls.call(shmem, "allocate" + plural, length));
    }

    /** Allocates an array that holds {@code values} on this PE; peers may use it on return. */
    TypedArray allocate(Shmem shmem, long[] values) {
        TypedArray array = allocate(shmem, values.length);
        array.write(values);
        shmem.barrierAll();
        return array;
    }

    boolean isFloating() {
        return this == FLOATS || this == DOUBLES;
    }

    Object box(long value) {
        return Array.get(javaArray(value), 0);
    }

    static long unbox(Object value) {
        return ((Number) value).longValue();
    }

    /** A {@code byte[]}, {@code short[]} and so on. */
    Object javaArray(long... values) {
        Object array = Array.newInstance(layout.carrier(), values.length);
        for (int i = 0; i < values.length; i++) {
            switch (this) {
                case BYTES -> ((byte[]) array)[i] = (byte) values[i];
                case SHORTS -> ((short[]) array)[i] = (short) values[i];
                case INTS -> ((int[]) array)[i] = (int) values[i];
                case LONGS -> ((long[]) array)[i] = values[i];
                case FLOATS -> ((float[]) array)[i] = (float) values[i];
                case DOUBLES -> ((double[]) array)[i] = (double) values[i];
            }
        }
        return array;
    }

    /** The contents of a Java array, a segment or a symmetric array. */
    long[] read(Object buffer) {
        if (buffer instanceof MemorySegment segment) {
            int length = (int) (segment.byteSize() / width);
            Object array = Array.newInstance(layout.carrier(), length);
            MemorySegment.copy(segment, layout, 0, array, 0, length);
            return read(array);
        }
        if (!buffer.getClass().isArray()) {
            return read(Calls.call(buffer, "toArray"));
        }
        long[] values = new long[Array.getLength(buffer)];
        for (int i = 0; i < values.length; i++) {
            values[i] = switch (this) {
                case BYTES -> ((byte[]) buffer)[i];
                case SHORTS -> ((short[]) buffer)[i];
                case INTS -> ((int[]) buffer)[i];
                case LONGS -> ((long[]) buffer)[i];
                case FLOATS -> (long) ((float[]) buffer)[i];
                case DOUBLES -> (long) ((double[]) buffer)[i];
            };
        }
        return values;
    }

    /** Values that any PE can work out from {@code pe} and {@code salt}. Integers take their whole range. */
    long[] pattern(int pe, int salt, int length) {
        SplittableRandom random = new SplittableRandom(pe * 1_000_003L + salt);
        long[] values = new long[length];
        for (int i = 0; i < length; i++) {
            values[i] = isFloating() ? random.nextLong(-9_999, 10_000) : wrap(random.nextLong());
        }
        return values;
    }

    /** A pattern fit for {@code op}: products of floating-point numbers stay exact, and those of integers not zero. */
    long[] operands(Op op, int pe, int salt, int length) {
        long[] values = pattern(pe, salt, length);
        if (op == Op.PROD || op == Op.COMPLEX_PROD) {
            for (int i = 0; i < length; i++) {
                values[i] = isFloating() ? (values[i] % 3) + (values[i] < 0 ? -1 : 1) : values[i] | 1;
            }
        }
        return values;
    }

    boolean has(Op op) {
        return switch (op) {
            case SUM, PROD, MIN, MAX -> true;
            case MIN_UNSIGNED, MAX_UNSIGNED, AND, OR, XOR -> !isFloating();
            case COMPLEX_PROD -> isFloating();
        };
    }

    long[] identity(Op op, int length) {
        // An infinity reads as the longest long.
        long largest = isFloating() ? Long.MAX_VALUE : Long.MAX_VALUE >>> (Long.SIZE - Byte.SIZE * width);
        long[] values = new long[length];
        for (int i = 0; i < length; i++) {
            values[i] = switch (op) {
                case SUM, OR, XOR, MAX_UNSIGNED -> 0;
                case PROD -> 1;
                case AND, MIN_UNSIGNED -> -1;
                case MIN -> largest;
                case MAX -> ~largest;
                case COMPLEX_PROD -> 1 - i % 2;
            };
        }
        return values;
    }

    long[] combine(Op op, long[] a, long[] b) {
        long[] result = new long[a.length];
        for (int i = 0; i < a.length; i++) {
            result[i] = wrap(
                    switch (op) {
                        case SUM -> a[i] + b[i];
                        case PROD -> a[i] * b[i];
                        case MIN -> Math.min(a[i], b[i]);
                        case MAX -> Math.max(a[i], b[i]);
                        case MIN_UNSIGNED -> Long.compareUnsigned(a[i], b[i]) < 0 ? a[i] : b[i];
                        case MAX_UNSIGNED -> Long.compareUnsigned(a[i], b[i]) > 0 ? a[i] : b[i];
                        case AND -> a[i] & b[i];
                        case OR -> a[i] | b[i];
                        case XOR -> a[i] ^ b[i];
                        case COMPLEX_PROD ->
                            i % 2 == 0 ? a[i] * b[i] - a[i + 1] * b[i + 1] : a[i - 1] * b[i] + a[i] * b[i - 1];
                    });
        }
        return result;
    }

    long wrap(long value) {
        int unused = isFloating() ? 0 : Long.SIZE - Byte.SIZE * width;
        return (value << unused) >> unused;
    }
}
