package io.jshmem.runtime.collective;

import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.team.Ballot;
import io.jshmem.runtime.team.Signature;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.NumberType;

/**
 * An operator on an element type.
 *
 * @param complex whether it multiplies interleaved pairs; {@code op} is then PROD
 */
public record Reduction(Element type, AccumulateOp op, boolean complex, long signature) implements Ballot.Combiner {
    public static Reduction of(Element type, AccumulateOp op, boolean complex) {
        return new Reduction(
                type,
                op,
                complex,
                Signature.mix(type.signature(), complex ? 0 : op.name().hashCode()));
    }

    @Override
    public long combine(int word, long lower, long higher) {
        return combine(lower, higher);
    }

    public long combine(long a, long b) {
        return op.apply(type.arithmetic(), a, b);
    }

    /** The bits of the identity's element at {@code index}. */
    long identity(long index) {
        long largest = -1L >>> (Long.SIZE + 1 - type.width() * Byte.SIZE);
        boolean floating = type.arithmetic().isFloating();
        return switch (op) {
            case SUM, OR, XOR, MAX_UNSIGNED -> 0;
            case AND, MIN_UNSIGNED -> -1;
            case PROD -> floating ? bitsOf(complex && index % 2 == 1 ? 0 : 1) : 1;
            case MIN -> floating ? bitsOf(Double.POSITIVE_INFINITY) : largest;
            case MAX -> floating ? bitsOf(Double.NEGATIVE_INFINITY) : ~largest;
        };
    }

    private long bitsOf(double value) {
        return type.arithmetic() == NumberType.FLOAT64
                ? Double.doubleToRawLongBits(value)
                : Float.floatToRawIntBits((float) value);
    }
}
