package io.jshmem.runtime.collective;

import io.jshmem.runtime.memory.Element;
import io.jshmem.spi.spml.AccumulateOp;
import java.lang.foreign.MemorySegment;

/**
 * A block of running results and a block of operands, on the Java heap: the JIT vectorises a loop over two arrays, and
 * not one over two segments.
 */
final class Accumulator {
    private final Element type;
    private final MemorySegment results;
    private final MemorySegment operands;
    private final Object resultArray;
    private final Object operandArray;

    Accumulator(Element type, int bytes) {
        this.type = type;
        results = newBlock(type, bytes / type.width());
        operands = newBlock(type, bytes / type.width());
        resultArray = results.heapBase().orElseThrow();
        operandArray = operands.heapBase().orElseThrow();
    }

    boolean suits(Element wanted, long bytes) {
        return type == wanted && results.byteSize() >= bytes;
    }

    MemorySegment results(long bytes) {
        return results.asSlice(0, bytes);
    }

    MemorySegment operands(long bytes) {
        return operands.asSlice(0, bytes);
    }

    void setToIdentity(Reduction reduction, long bytes) {
        for (long at = 0; at < bytes; at += type.width()) {
            type.store(results, at, reduction.identity(at / type.width()));
        }
    }

    /** Combines the operands into the results. */
    void combine(Reduction reduction, long bytes) {
        int count = (int) (bytes / type.width());
        boolean sum = reduction.op() == AccumulateOp.SUM;
        switch (resultArray) {
            case double[] a when sum -> add(a, (double[]) operandArray, count);
            case float[] a when sum -> add(a, (float[]) operandArray, count);
            case long[] a when sum -> add(a, (long[]) operandArray, count);
            case int[] a when sum -> add(a, (int[]) operandArray, count);
            case double[] a when reduction.complex() -> multiplyPairs(a, (double[]) operandArray, count);
            case float[] a when reduction.complex() -> multiplyPairs(a, (float[]) operandArray, count);
            default -> {
                for (long at = 0; at < bytes; at += type.width()) {
                    type.store(results, at, reduction.combine(type.load(results, at), type.load(operands, at)));
                }
            }
        }
    }

    private static MemorySegment newBlock(Element type, int count) {
        return switch (type) {
            case BYTE -> MemorySegment.ofArray(new byte[count]);
            case SHORT -> MemorySegment.ofArray(new short[count]);
            case INT -> MemorySegment.ofArray(new int[count]);
            case LONG -> MemorySegment.ofArray(new long[count]);
            case FLOAT -> MemorySegment.ofArray(new float[count]);
            case DOUBLE -> MemorySegment.ofArray(new double[count]);
        };
    }

    private static void add(double[] a, double[] b, int count) {
        for (int i = 0; i < count; i++) {
            a[i] += b[i];
        }
    }

    private static void add(float[] a, float[] b, int count) {
        for (int i = 0; i < count; i++) {
            a[i] += b[i];
        }
    }

    private static void add(long[] a, long[] b, int count) {
        for (int i = 0; i < count; i++) {
            a[i] += b[i];
        }
    }

    private static void add(int[] a, int[] b, int count) {
        for (int i = 0; i < count; i++) {
            a[i] += b[i];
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
