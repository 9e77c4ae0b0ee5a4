package io.jshmem.mtl.psm;

import io.jshmem.spi.spml.NumberType;
import org.jspecify.annotations.Nullable;

/**
 * One access as a whole. Each of its messages repeats it, so that the target keeps nothing between them and refuses all
 * of them or none.
 *
 * @param type of an atomic's elements
 * @param operator of an atomic, or of the signal
 * @param signal what the end of a write sets off
 */
record Operation(
        Kind kind,
        long key,
        long offset,
        long byteSize,
        NumberType type,
        Operator operator,
        @Nullable Signal signal) {

    /** A write's immediate data, and the word that it goes to. */
    record Signal(long key, long offset, long immediate) {}

    static Operation copy(Kind kind, long key, long offset, long byteSize) {
        return new Operation(kind, key, offset, byteSize, NumberType.INT64, Operator.SWAP, null);
    }

    Operation as(Kind other) {
        return new Operation(other, key, offset, byteSize, type, operator, signal);
    }

    Rights needs() {
        return kind == Kind.FETCH && operator == Operator.READ ? Rights.READ : kind.needs();
    }
}
