package io.jshmem.data.cells;

import io.jshmem.Op;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The four types of a local array, with the loops between chosen slots of one and packed bytes. */
public enum Element {
    DOUBLE("<f8", ValueLayout.JAVA_DOUBLE_UNALIGNED),
    LONG("<i8", ValueLayout.JAVA_LONG_UNALIGNED),
    FLOAT("<f4", ValueLayout.JAVA_FLOAT_UNALIGNED),
    INT("<i4", ValueLayout.JAVA_INT_UNALIGNED);

    private static final VarHandle DOUBLES = view(double[].class);
    private static final VarHandle LONGS = view(long[].class);
    private static final VarHandle FLOATS = view(float[].class);
    private static final VarHandle INTS = view(int[].class);

    @SuppressWarnings("ImmutableEnumChecker") // Layouts are immutable.
    final ValueLayout layout;

    private final String descr;
    private final int bytes;

    Element(String descr, ValueLayout layout) {
        this.descr = descr;
        this.layout = layout.withOrder(ByteOrder.LITTLE_ENDIAN);
        bytes = (int) layout.byteSize();
    }

    public static Element of(Object array) {
        if (array instanceof double[] || array instanceof long[]) {
            return array instanceof double[] ? DOUBLE : LONG;
        }
        return array instanceof float[] ? FLOAT : INT;
    }

    public static Optional<Element> ofDescr(String descr) {
        return Arrays.stream(values()).filter(type -> type.descr.equals(descr)).findFirst();
    }

    /** NumPy's name for it, little-endian. */
    public String descr() {
        return descr;
    }

    public int bytes() {
        return bytes;
    }

    /** Java's name for it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Turns a buffer's first elements from big-endian to little-endian. */
    public void swapBytes(Packed packed, int count) {
        MemorySegment.copy(
                packed.segment(), layout.withOrder(ByteOrder.BIG_ENDIAN), 0, packed.segment(), layout, 0, count);
    }

    private static VarHandle view(Class<?> arrayType) {
        return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
    }

    public boolean has(Op op) {
        return switch (op) {
            case SUM, PROD, MIN, MAX -> true;
            case MIN_UNSIGNED, MAX_UNSIGNED, AND, OR, XOR -> this == LONG || this == INT;
            case COMPLEX_PROD -> false;
        };
    }

    static void pack(Object local, int[] slots, int from, int count, byte[] packed, int at) {
        if (local instanceof double[] doubles) {
            for (int i = 0; i < count; i++) {
                DOUBLES.set(packed, at + i * Double.BYTES, doubles[slots[from + i]]);
            }
        } else if (local instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                LONGS.set(packed, at + i * Long.BYTES, longs[slots[from + i]]);
            }
        } else if (local instanceof float[] floats) {
            for (int i = 0; i < count; i++) {
                FLOATS.set(packed, at + i * Float.BYTES, floats[slots[from + i]]);
            }
        } else if (local instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                INTS.set(packed, at + i * Integer.BYTES, ints[slots[from + i]]);
            }
        }
    }

    static void unpack(Object local, int[] slots, int from, int count, byte[] packed, int at) {
        if (local instanceof double[] doubles) {
            for (int i = 0; i < count; i++) {
                doubles[slots[from + i]] = (double) DOUBLES.get(packed, at + i * Double.BYTES);
            }
        } else if (local instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                longs[slots[from + i]] = (long) LONGS.get(packed, at + i * Long.BYTES);
            }
        } else if (local instanceof float[] floats) {
            for (int i = 0; i < count; i++) {
                floats[slots[from + i]] = (float) FLOATS.get(packed, at + i * Float.BYTES);
            }
        } else if (local instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                ints[slots[from + i]] = (int) INTS.get(packed, at + i * Integer.BYTES);
            }
        }
    }

    /**
     * The narrow types are computed in the wide ones. That gives the same bits: a double has more than twice a float's
     * digits, so rounding twice does no harm, and extending the sign keeps the unsigned order.
     */
    static void combine(Op op, Object local, int[] slots, int from, int count, byte[] packed, int at) {
        if (local instanceof double[] doubles) {
            for (int i = 0; i < count; i++) {
                doubles[slots[from + i]] =
                        apply(op, doubles[slots[from + i]], (double) DOUBLES.get(packed, at + i * Double.BYTES));
            }
        } else if (local instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                longs[slots[from + i]] =
                        apply(op, longs[slots[from + i]], (long) LONGS.get(packed, at + i * Long.BYTES));
            }
        } else if (local instanceof float[] floats) {
            for (int i = 0; i < count; i++) {
                floats[slots[from + i]] =
                        (float) apply(op, floats[slots[from + i]], (float) FLOATS.get(packed, at + i * Float.BYTES));
            }
        } else if (local instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                ints[slots[from + i]] =
                        (int) apply(op, ints[slots[from + i]], (int) INTS.get(packed, at + i * Integer.BYTES));
            }
        }
    }

    private static double apply(Op op, double a, double b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new AssertionError(op);
        };
    }

    private static long apply(Op op, long a, long b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case MIN_UNSIGNED -> Long.compareUnsigned(a, b) <= 0 ? a : b;
            case MAX_UNSIGNED -> Long.compareUnsigned(a, b) >= 0 ? a : b;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case COMPLEX_PROD -> throw new AssertionError(op);
        };
    }
}
