package io.jshmem.runtime.collective;

import io.jshmem.spi.spml.AccumulateOp;

/**
 * Combines one Java array into another. Each operator and type has a loop of its own, since the JIT vectorises nothing
 * more general. The unsigned operators flip the sign bit, which turns their order into the signed one.
 */
final class Elementwise {
    private Elementwise() {}

    /** Both arrays have the reduction's type. */
    @SuppressWarnings("IfChainToSwitch") // A switch on types is slow until it is optimised.
    static void combine(Reduction reduction, Object results, Object operands, int count) {
        AccumulateOp op = reduction.op();
        if (results instanceof double[] a) {
            if (reduction.complex()) {
                multiplyPairs(a, (double[]) operands, count);
            } else {
                combine(op, a, (double[]) operands, count);
            }
        } else if (results instanceof float[] a) {
            if (reduction.complex()) {
                multiplyPairs(a, (float[]) operands, count);
            } else {
                combine(op, a, (float[]) operands, count);
            }
        } else if (results instanceof long[] a) {
            combine(op, a, (long[]) operands, count);
        } else if (results instanceof int[] a) {
            combine(op, a, (int[]) operands, count);
        } else if (results instanceof short[] a) {
            combine(op, a, (short[]) operands, count);
        } else {
            combine(op, (byte[]) results, (byte[]) operands, count);
        }
    }

    private static void combine(AccumulateOp op, double[] a, double[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
            }
            default -> {
                for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
            }
        }
    }

    private static void combine(AccumulateOp op, float[] a, float[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
            }
            default -> {
                for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
            }
        }
    }

    private static void combine(AccumulateOp op, long[] a, long[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
            }
            case MIN_UNSIGNED -> {
                for (int i = 0; i < count; i++)
                    a[i] = Math.min(a[i] ^ Long.MIN_VALUE, b[i] ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
            }
            case MAX_UNSIGNED -> {
                for (int i = 0; i < count; i++)
                    a[i] = Math.max(a[i] ^ Long.MIN_VALUE, b[i] ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
            }
            case AND -> {
                for (int i = 0; i < count; i++) a[i] = a[i] & b[i];
            }
            case OR -> {
                for (int i = 0; i < count; i++) a[i] = a[i] | b[i];
            }
            case XOR -> {
                for (int i = 0; i < count; i++) a[i] = a[i] ^ b[i];
            }
        }
    }

    private static void combine(AccumulateOp op, int[] a, int[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
            }
            case MIN_UNSIGNED -> {
                for (int i = 0; i < count; i++)
                    a[i] = Math.min(a[i] ^ Integer.MIN_VALUE, b[i] ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE;
            }
            case MAX_UNSIGNED -> {
                for (int i = 0; i < count; i++)
                    a[i] = Math.max(a[i] ^ Integer.MIN_VALUE, b[i] ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE;
            }
            case AND -> {
                for (int i = 0; i < count; i++) a[i] = a[i] & b[i];
            }
            case OR -> {
                for (int i = 0; i < count; i++) a[i] = a[i] | b[i];
            }
            case XOR -> {
                for (int i = 0; i < count; i++) a[i] = a[i] ^ b[i];
            }
        }
    }

    private static void combine(AccumulateOp op, short[] a, short[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] = (short) (a[i] + b[i]);
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] = (short) (a[i] * b[i]);
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = (short) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) a[i] = (short) Math.max(a[i], b[i]);
            }
            case MIN_UNSIGNED -> {
                for (int i = 0; i < count; i++)
                    a[i] = (short) (Math.min(a[i] ^ Integer.MIN_VALUE, b[i] ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE);
            }
            case MAX_UNSIGNED -> {
                for (int i = 0; i < count; i++)
                    a[i] = (short) (Math.max(a[i] ^ Integer.MIN_VALUE, b[i] ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE);
            }
            case AND -> {
                for (int i = 0; i < count; i++) a[i] = (short) (a[i] & b[i]);
            }
            case OR -> {
                for (int i = 0; i < count; i++) a[i] = (short) (a[i] | b[i]);
            }
            case XOR -> {
                for (int i = 0; i < count; i++) a[i] = (short) (a[i] ^ b[i]);
            }
        }
    }

    private static void combine(AccumulateOp op, byte[] a, byte[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] = (byte) (a[i] + b[i]);
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] = (byte) (a[i] * b[i]);
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = (byte) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) a[i] = (byte) Math.max(a[i], b[i]);
            }
            case MIN_UNSIGNED -> {
                for (int i = 0; i < count; i++)
                    a[i] = (byte) (Math.min(a[i] ^ Integer.MIN_VALUE, b[i] ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE);
            }
            case MAX_UNSIGNED -> {
                for (int i = 0; i < count; i++)
                    a[i] = (byte) (Math.max(a[i] ^ Integer.MIN_VALUE, b[i] ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE);
            }
            case AND -> {
                for (int i = 0; i < count; i++) a[i] = (byte) (a[i] & b[i]);
            }
            case OR -> {
                for (int i = 0; i < count; i++) a[i] = (byte) (a[i] | b[i]);
            }
            case XOR -> {
                for (int i = 0; i < count; i++) a[i] = (byte) (a[i] ^ b[i]);
            }
        }
    }

    private static void multiplyPairs(double[] a, double[] b, int count) {
        for (int i = 0; i < count; i += 2) {
            double real = a[i] * b[i] - a[i + 1] * b[i + 1];
            a[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
            a[i] = real;
        }
    }

    private static void multiplyPairs(float[] a, float[] b, int count) {
        for (int i = 0; i < count; i += 2) {
            float real = a[i] * b[i] - a[i + 1] * b[i + 1];
            a[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
            a[i] = real;
        }
    }
}
