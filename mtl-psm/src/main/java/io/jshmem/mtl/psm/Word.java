package io.jshmem.mtl.psm;

import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spml.common.Request;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A scalar atomic, as a vector of one element. */
final class Word {
    private static final int OPERAND = 0;
    private static final int COMPARAND = 8;
    private static final int OLD = 16;

    private final AtomicOp op;
    private final NumberType type;
    private final MemorySegment cells = MemorySegment.ofArray(new long[3]);

    Word(AtomicOp op, int width, long operand, long comparand) {
        this.op = op;
        type = width == Long.BYTES ? NumberType.INT64 : NumberType.INT32;
        type.store(cells, OPERAND, operand);
        type.store(cells, COMPARAND, comparand);
    }

    Operation at(PsmKey key, long offset, boolean fetch) {
        return new Operation(Request.atomic(op, type.width(), fetch), key.key(), offset, type.width(), null);
    }

    MemorySegment values() {
        return cells.asSlice(OPERAND);
    }

    @Nullable
    MemorySegment expected() {
        return op == AtomicOp.COMPARE_SWAP ? cells.asSlice(COMPARAND) : null;
    }

    MemorySegment old() {
        return cells.asSlice(OLD);
    }

    long result() {
        return type.load(cells, OLD);
    }
}
