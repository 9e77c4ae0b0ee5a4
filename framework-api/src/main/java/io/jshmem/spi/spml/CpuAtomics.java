package io.jshmem.spi.spml;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** The transport interface's atomics on memory that this process can address, sequentially consistent. */
public final class CpuAtomics {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();

    private CpuAtomics() {}

    /** Does what {@link Channel#atomic} describes. */
    public static long apply(MemorySegment memory, long offset, AtomicOp op, int width, long operand, long comparand) {
        return width == 8
                ? onLong(memory, offset, op, operand, comparand)
                : onInt(memory, offset, op, (int) operand, (int) comparand);
    }

    /** Combines one element with {@code operand} and returns its old bits. */
    public static long accumulate(MemorySegment memory, long offset, NumberType type, AccumulateOp op, long operand) {
        long seen = apply(memory, offset, AtomicOp.READ, type.width(), 0, 0);
        long expected;
        do {
            expected = seen;
            long combined = op.apply(type, expected, operand);
            seen = apply(memory, offset, AtomicOp.COMPARE_SWAP, type.width(), combined, expected);
        } while (seen != expected);
        return seen;
    }

    private static long onLong(MemorySegment memory, long offset, AtomicOp op, long operand, long comparand) {
        return switch (op) {
            case READ -> (long) LONG.getVolatile(memory, offset);
            case SWAP -> (long) LONG.getAndSet(memory, offset, operand);
            case COMPARE_SWAP -> (long) LONG.compareAndExchange(memory, offset, comparand, operand);
            case ADD -> (long) LONG.getAndAdd(memory, offset, operand);
            case AND -> (long) LONG.getAndBitwiseAnd(memory, offset, operand);
            case OR -> (long) LONG.getAndBitwiseOr(memory, offset, operand);
            case XOR -> (long) LONG.getAndBitwiseXor(memory, offset, operand);
        };
    }

    private static int onInt(MemorySegment memory, long offset, AtomicOp op, int operand, int comparand) {
        return switch (op) {
            case READ -> (int) INT.getVolatile(memory, offset);
            case SWAP -> (int) INT.getAndSet(memory, offset, operand);
            case COMPARE_SWAP -> (int) INT.compareAndExchange(memory, offset, comparand, operand);
            case ADD -> (int) INT.getAndAdd(memory, offset, operand);
            case AND -> (int) INT.getAndBitwiseAnd(memory, offset, operand);
            case OR -> (int) INT.getAndBitwiseOr(memory, offset, operand);
            case XOR -> (int) INT.getAndBitwiseXor(memory, offset, operand);
        };
    }
}
