package io.jshmem;

import io.jshmem.runtime.collective.Reduction;
import io.jshmem.runtime.memory.Element;
import io.jshmem.spi.spml.AccumulateOp;

/** The operator of a reduction, a scan or an accumulate. Integers wrap. */
public enum Op {
    /** Addition. */
    SUM(AccumulateOp.SUM),
    /** Multiplication. */
    PROD(AccumulateOp.PROD),
    /** As {@link Math#min}. */
    MIN(AccumulateOp.MIN),
    /** As {@link Math#max}. */
    MAX(AccumulateOp.MAX),
    /** The smaller, read as unsigned; integers only. */
    MIN_UNSIGNED(AccumulateOp.MIN_UNSIGNED),
    /** The larger, read as unsigned; integers only. */
    MAX_UNSIGNED(AccumulateOp.MAX_UNSIGNED),
    /** Bitwise and; integers only. */
    AND(AccumulateOp.AND),
    /** Bitwise or; integers only. */
    OR(AccumulateOp.OR),
    /** Bitwise exclusive or; integers only. */
    XOR(AccumulateOp.XOR),
    /** Multiplies floats or doubles as complex numbers, each a real part and then an imaginary one. Not atomic. */
    COMPLEX_PROD(AccumulateOp.PROD);

    private final AccumulateOp elementwise;

    Op(AccumulateOp elementwise) {
        this.elementwise = elementwise;
    }

    /** This operator on {@code length} elements of {@code type}, if they have it. */
    Reduction on(Element type, long length, int myPe) {
        boolean floating = type.arithmetic().isFloating();
        boolean exists = switch (this) {
            case SUM, PROD, MIN, MAX -> true;
            case MIN_UNSIGNED, MAX_UNSIGNED, AND, OR, XOR -> !floating;
            case COMPLEX_PROD -> floating;
        };
        if (!exists) {
            throw new IllegalArgumentException("PE " + myPe + ": " + type.plural() + " have no " + this);
        }
        if (this == COMPLEX_PROD && length % 2 != 0) {
            throw new IllegalArgumentException(
                    "PE " + myPe + ": COMPLEX_PROD takes pairs of elements, and the length " + length + " is odd");
        }
        return new Reduction(type, elementwise, this == COMPLEX_PROD);
    }
}
