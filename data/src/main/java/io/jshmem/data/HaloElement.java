package io.jshmem.data;

import io.jshmem.Op;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The four types that a halo exchanges, with the loops between chosen slots of a local array and packed bytes. */
enum HaloElement {
    DOUBLE(Double.BYTES),
    LONG(Long.BYTES),
    FLOAT(Float.BYTES),
    INT(Integer.BYTES);

    private static final VarHandle DOUBLES = view(double[].class);
    private static final VarHandle LONGS = view(long[].class);
    private static final VarHandle FLOATS = view(float[].class);
    private static final VarHandle INTS = view(int[].class);

    final int bytes;

    HaloElement(int bytes) {
        this.bytes = bytes;
    }

    private static VarHandle view(Class<?> arrayType) {
        return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
    }

    boolean has(Op op) {
        return switch (op) {
            case SUM, PROD, MIN, MAX -> true;
            case MIN_UNSIGNED, MAX_UNSIGNED, AND, OR, XOR -> this == LONG || this == INT;
            case COMPLEX_PROD -> false;
        };
    }

    static void pack(Object local, int[] slots, byte[] packed, int at) {
        if (local instanceof double[] doubles) {
            for (int i = 0; i < slots.length; i++) {
                DOUBLES.set(packed, at + i * Double.BYTES, doubles[slots[i]]);
            }
        } else if (local instanceof long[] longs) {
            for (int i = 0; i < slots.length; i++) {
                LONGS.set(packed, at + i * Long.BYTES, longs[slots[i]]);
            }
        } else if (local instanceof float[] floats) {
            for (int i = 0; i < slots.length; i++) {
                FLOATS.set(packed, at + i * Float.BYTES, floats[slots[i]]);
            }
        } else if (local instanceof int[] ints) {
            for (int i = 0; i < slots.length; i++) {
                INTS.set(packed, at + i * Integer.BYTES, ints[slots[i]]);
            }
        }
    }

    static void unpack(byte[] packed, Object local, int[] slots) {
        if (local instanceof double[] doubles) {
            for (int i = 0; i < slots.length; i++) {
                doubles[slots[i]] = (double) DOUBLES.get(packed, i * Double.BYTES);
            }
        } else if (local instanceof long[] longs) {
            for (int i = 0; i < slots.length; i++) {
                longs[slots[i]] = (long) LONGS.get(packed, i * Long.BYTES);
            }
        } else if (local instanceof float[] floats) {
            for (int i = 0; i < slots.length; i++) {
                floats[slots[i]] = (float) FLOATS.get(packed, i * Float.BYTES);
            }
        } else if (local instanceof int[] ints) {
            for (int i = 0; i < slots.length; i++) {
                ints[slots[i]] = (int) INTS.get(packed, i * Integer.BYTES);
            }
        }
    }

    /**
     * The narrow types are computed in the wide ones. That gives the same bits: a double has more than twice a float's
     * digits, so rounding twice does no harm, and extending the sign keeps the unsigned order.
     */
    static void combine(Op op, byte[] packed, Object local, int[] slots) {
        if (local instanceof double[] doubles) {
            for (int i = 0; i < slots.length; i++) {
                doubles[slots[i]] = apply(op, doubles[slots[i]], (double) DOUBLES.get(packed, i * Double.BYTES));
            }
        } else if (local instanceof long[] longs) {
            for (int i = 0; i < slots.length; i++) {
                longs[slots[i]] = apply(op, longs[slots[i]], (long) LONGS.get(packed, i * Long.BYTES));
            }
        } else if (local instanceof float[] floats) {
            for (int i = 0; i < slots.length; i++) {
                floats[slots[i]] = (float) apply(op, floats[slots[i]], (float) FLOATS.get(packed, i * Float.BYTES));
            }
        } else if (local instanceof int[] ints) {
            for (int i = 0; i < slots.length; i++) {
                ints[slots[i]] = (int) apply(op, ints[slots[i]], (int) INTS.get(packed, i * Integer.BYTES));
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
