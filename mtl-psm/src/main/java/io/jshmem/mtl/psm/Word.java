package io.jshmem.mtl.psm;

import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.NumberType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A scalar atomic, as a vector of one element. */
final class Word {
    private static final int OPERAND = 0;
    private static final int COMPARAND = 8;
    private static final int OLD = 16;

    private final Operator operator;
    private final NumberType type;
    private final MemorySegment cells = MemorySegment.ofArray(new long[3]);

    Word(AtomicOp op, int width, long operand, long comparand) {
        operator = Operator.of(op);
        type = width == Long.BYTES ? NumberType.INT64 : NumberType.INT32;
        type.store(cells, OPERAND, operand);
        type.store(cells, COMPARAND, comparand);
    }

    Operation fetching(PsmKey at, long offset) {
        Kind kind = operator == Operator.COMPARE_SWAP ? Kind.COMPARE : Kind.FETCH;
        return new Operation(kind, at.key(), offset, type.width(), type, operator, null);
    }

    @Nullable
    MemorySegment values() {
        return operator == Operator.READ ? null : cells.asSlice(OPERAND);
    }

    @Nullable
    MemorySegment expected() {
        return operator == Operator.COMPARE_SWAP ? cells.asSlice(COMPARAND) : null;
    }

    MemorySegment old() {
        return cells.asSlice(OLD);
    }

    long result() {
        return type.load(cells, OLD);
    }
}
