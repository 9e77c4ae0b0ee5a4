package io.jshmem;

import io.jshmem.runtime.collective.Reduction;
import io.jshmem.runtime.memory.Element;
import io.jshmem.spi.spml.AccumulateOp;
import java.util.EnumMap;
import java.util.Map;

/** The operator of a reduction, a scan or an accumulate. Integers wrap. */
public enum Op {
    /** Addition. */
    SUM(AccumulateOp.SUM, Domain.ALL),
    /** Multiplication. */
    PROD(AccumulateOp.PROD, Domain.ALL),
    /** As {@link Math#min}. */
    MIN(AccumulateOp.MIN, Domain.ALL),
    /** As {@link Math#max}. */
    MAX(AccumulateOp.MAX, Domain.ALL),
    /** The smaller, read as unsigned; integers only. */
    MIN_UNSIGNED(AccumulateOp.MIN_UNSIGNED, Domain.INTEGERS),
    /** The larger, read as unsigned; integers only. */
    MAX_UNSIGNED(AccumulateOp.MAX_UNSIGNED, Domain.INTEGERS),
    /** Bitwise and; integers only. */
    AND(AccumulateOp.AND, Domain.INTEGERS),
    /** Bitwise or; integers only. */
    OR(AccumulateOp.OR, Domain.INTEGERS),
    /** Bitwise exclusive or; integers only. */
    XOR(AccumulateOp.XOR, Domain.INTEGERS),
    /** Multiplies floats or doubles as complex numbers, each a real part and then an imaginary one. Not atomic. */
    COMPLEX_PROD(AccumulateOp.PROD, Domain.COMPLEX);

    /** For the types that have this operator. */
    @SuppressWarnings("ImmutableEnumChecker") // Only the constructor writes to it.
    private final Map<Element, Reduction> byType = new EnumMap<>(Element.class);

    Op(AccumulateOp elementwise, Domain domain) {
        for (Element type : Element.values()) {
            if (domain == Domain.ALL || type.arithmetic().isFloating() == (domain == Domain.COMPLEX)) {
                byType.put(type, Reduction.of(type, elementwise, domain == Domain.COMPLEX));
            }
        }
    }

    /** This operator on {@code length} elements of {@code type}, if they have it. */
    Reduction on(Element type, long length, int myPe) {
        Reduction reduction = byType.get(type);
        if (reduction == null) {
            throw new IllegalArgumentException("PE " + myPe + ": " + type.plural() + " have no " + this);
        }
        if (reduction.complex() && length % 2 != 0) {
            throw new IllegalArgumentException(
                    "PE " + myPe + ": COMPLEX_PROD takes pairs of elements, and the length " + length + " is odd");
        }
        return reduction;
    }

    private enum Domain {
        ALL,
        INTEGERS,
        COMPLEX
    }
}
