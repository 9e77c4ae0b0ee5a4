package io.jshmem.spi.spml;

/** How an accumulate combines an element with an operand. Floating-point types have the first four. */
public enum AccumulateOp {
    /** Addition; integers wrap. */
    SUM,
    /** Multiplication; integers wrap. */
    PROD,
    /** As {@link Math#min}. */
    MIN,
    /** As {@link Math#max}. */
    MAX,
    /** The smaller, read as unsigned. */
    MIN_UNSIGNED,
    /** The larger, read as unsigned. */
    MAX_UNSIGNED,
    /** Bitwise and. */
    AND,
    /** Bitwise or. */
    OR,
    /** Bitwise exclusive or. */
    XOR;

    /** Combines two values, given and returned as bits. */
    public long apply(NumberType type, long a, long b) {
        return switch (type) {
            case INT64 -> onIntegers(a, b);
            // Sign extension keeps the unsigned order too.
            case INT32 -> signExtend(onIntegers(signExtend(a), signExtend(b)));
            case FLOAT64 -> Double.doubleToRawLongBits(onReals(Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
            // A double has over twice a float's digits, so rounding twice gives the float result.
            case FLOAT32 ->
                Float.floatToRawIntBits((float) onReals(Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b)));
        };
    }

    private static long signExtend(long bits) {
        return (int) bits;
    }

    private long onIntegers(long a, long b) {
        return switch (this) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case MIN_UNSIGNED -> Long.compareUnsigned(a, b) <= 0 ? a : b;
            case MAX_UNSIGNED -> Long.compareUnsigned(a, b) >= 0 ? a : b;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
        };
    }

    private double onReals(double a, double b) {
        return switch (this) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new IllegalArgumentException("floating-point types have no " + this);
        };
    }
}
