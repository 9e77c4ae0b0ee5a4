package io.jshmem.mtl.psm;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.NumberType;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an atomic does to each element: a word atomic where the CPU has one, else an accumulate. */
enum Operator {
    READ(AtomicOp.READ, null),
    SWAP(AtomicOp.SWAP, null),
    COMPARE_SWAP(AtomicOp.COMPARE_SWAP, null),
    SUM(AtomicOp.ADD, AccumulateOp.SUM),
    AND(AtomicOp.AND, AccumulateOp.AND),
    OR(AtomicOp.OR, AccumulateOp.OR),
    XOR(AtomicOp.XOR, AccumulateOp.XOR),
    PROD(null, AccumulateOp.PROD),
    MIN(null, AccumulateOp.MIN),
    MAX(null, AccumulateOp.MAX),
    MIN_UNSIGNED(null, AccumulateOp.MIN_UNSIGNED),
    MAX_UNSIGNED(null, AccumulateOp.MAX_UNSIGNED);

    private final @Nullable AtomicOp onWords;
    private final @Nullable AccumulateOp combining;

    Operator(@Nullable AtomicOp onWords, @Nullable AccumulateOp combining) {
        this.onWords = onWords;
        this.combining = combining;
    }

    static Operator of(AtomicOp op) {
        return switch (op) {
            case READ -> READ;
            case SWAP -> SWAP;
            case COMPARE_SWAP -> COMPARE_SWAP;
            case ADD -> SUM;
            case AND -> AND;
            case OR -> OR;
            case XOR -> XOR;
        };
    }

    static Operator of(AccumulateOp op) {
        return valueOf(op.name());
    }

    /** Returns the element's old bits. */
    long apply(MemorySegment element, NumberType type, long operand, long comparand) {
        return onWords != null && (combining == null || !type.isFloating())
                ? CpuAtomics.apply(element, 0, onWords, type.width(), operand, comparand)
                : CpuAtomics.accumulate(element, 0, type, Objects.requireNonNull(combining), operand);
    }
}
