package io.jshmem.data;

import io.jshmem.Codec;
import io.jshmem.Op;
import io.jshmem.Team;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sum of doubles that is rounded only when it is read, so it has the same bits for any order and any number of PEs. A
 * sum of zero is +0.0; infinities and NaN follow IEEE 754. One thread at a time may use it.
 */
public final class ExactSum {
    /*
     * The sum is one integer, in units of the smallest double, 2^-1074. Its digits have 32 bits and lie in longs, so
     * carries can wait. Three counts of values that are not finite follow the digits.
     *
     * Arrays go in runs that stay in registers. Adding a constant far larger than a value rounds it to a multiple of one
     * unit, and leaves that multiple in the low bits of the result, where an integer addition sums it exactly. What the
     * rounding cut off is a double again, and a smaller constant takes that. Only a value 2^45 times smaller than its
     * run's largest can have bits left after both, and those go to the digits.
     */
    private static final int DIGITS = 68;
    private static final int POSITIVE_INFINITIES = DIGITS;
    private static final int NEGATIVE_INFINITIES = DIGITS + 1;
    private static final int NANS = DIGITS + 2;
    private static final long DIGIT_MASK = 0xffff_ffffL;
    private static final int ADDS_BETWEEN_CARRIES = 1 << 20;

    private static final int FRACTION_BITS = 52;
    private static final long HIDDEN_BIT = 1L << FRACTION_BITS;
    private static final int NOT_FINITE = 0x7ff;

    /** Each value gives a run at most 2^51 units, and their sum must fit a long. */
    private static final int MAX_RUN = 2048;

    /** A run's constant is 2^this times its first value, so that slightly larger ones need no new run. */
    private static final int HEADROOM = 6;

    private static final Codec<ExactSum> CODEC = Codec.of("ExactSum", ExactSum::encode, ExactSum::decode);

    private final long[] digits = new long[NANS + 1];
    private int addsSinceCarry;

    /** Zero. */
    public ExactSum() {}

    /** For a map whose values are exact sums, merged by {@link #add(ExactSum)}. A sum of like values takes about 20 bytes. */
    public static Codec<ExactSum> codec() {
        return CODEC;
    }

    /** Adds a value, and returns this sum. */
    public ExactSum add(double value) {
        addBits(Double.doubleToRawLongBits(value));
        return this;
    }

    /** Adds another sum, and returns this one. */
    public ExactSum add(ExactSum other) {
        for (int i = 0; i < DIGITS; i++) {
            digits[i] += other.digits[i];
        }
        for (int i = POSITIVE_INFINITIES; i <= NANS; i++) {
            digits[i] = Long.signum(digits[i] | other.digits[i]);
        }
        countAdds(1 + other.addsSinceCarry);
        return this;
    }

    /** Adds {@code count} values, and returns this sum. */
    public ExactSum add(double[] values, int from, int count) {
        Objects.checkFromIndexSize(from, count, values.length);
        addAll(values, null, from, from + count);
        return this;
    }

    /** Adds {@code a[i] * b[i]} for {@code count} indices, each product rounded as Java does, and returns this sum. */
    public ExactSum addProducts(double[] a, double[] b, int from, int count) {
        Objects.checkFromIndexSize(from, count, Math.min(a.length, b.length));
        addAll(a, b, from, from + count);
        return this;
    }

    /** This sum, rounded to the nearest double. */
    public double value() {
        return round(carry(digits.clone()));
    }

    /** Collective. The sum of the members' sums, rounded to the nearest double. This one stays as it is. */
    public double total(Team team) {
        long[] all = carry(digits.clone());
        team.allReduce(Op.SUM, all);
        return round(carry(all));
    }

    /**
     * A byte for the counts that are not zero, a byte for the place of the lowest digit, and then the digits as signed
     * ints. Those are zero on both sides of the few that matter, also in a negative sum.
     */
    private byte[] encode() {
        ByteBuffer bytes = ByteBuffer.allocate(2 + DIGITS * Integer.BYTES).position(2);
        int notFinite = 0;
        for (int i = POSITIVE_INFINITIES; i <= NANS; i++) {
            notFinite |= Long.signum(digits[i]) << (i - DIGITS);
        }
        int lowest = 0;
        while (lowest < DIGITS && digits[lowest] == 0) {
            lowest++;
        }
        int end = bytes.position();
        long carried = 0;
        for (int i = lowest; i < DIGITS; i++) {
            long digit = digits[i] + carried;
            carried = (digit - (int) digit) >> Integer.SIZE;
            bytes.putInt((int) digit);
            end = (int) digit == 0 ? end : bytes.position();
        }
        byte[] encoded = new byte[end];
        bytes.put(0, (byte) notFinite).put(1, (byte) lowest).get(0, encoded);
        return encoded;
    }

    private static ExactSum decode(byte[] encoded) {
        int count = (encoded.length - 2) / Integer.BYTES;
        if (encoded.length != 2 + count * Integer.BYTES || encoded[1] < 0 || encoded[1] + count > DIGITS) {
            throw new IllegalArgumentException("these " + encoded.length + " bytes are no ExactSum");
        }
        ExactSum sum = new ExactSum();
        for (int i = POSITIVE_INFINITIES; i <= NANS; i++) {
            sum.digits[i] = encoded[0] >> (i - DIGITS) & 1;
        }
        ByteBuffer bytes = ByteBuffer.wrap(encoded).position(2);
        for (int i = 0; i < count; i++) {
            sum.digits[encoded[1] + i] = bytes.getInt();
        }
        return sum;
    }

    private static double term(double[] a, double @Nullable [] b, int i) {
        return b == null ? a[i] : a[i] * b[i];
    }

    private void addAll(double[] a, double @Nullable [] b, int from, int to) {
        int i = from;
        while (i < to) {
            double first = term(a, b, i);
            int exponent = Math.getExponent(first) + Double.MAX_EXPONENT + HEADROOM;
            if (exponent < NOT_FINITE - 1) {
                i = addRun(a, b, i, i + Math.min(to - i, MAX_RUN), Math.max(exponent, FRACTION_BITS + 1));
            } else {
                add(first);
                i++;
            }
        }
    }

    /** Stops at a value that is too large for a constant of this biased exponent, and returns where it stopped. */
    private int addRun(double[] a, double @Nullable [] b, int from, int to, int exponent) {
        long coarseBits = (long) exponent << FRACTION_BITS | HIDDEN_BIT >> 1;
        long fineBits = coarseBits - FRACTION_BITS * HIDDEN_BIT;
        double coarse = Double.longBitsToDouble(coarseBits);
        double fine = Double.longBitsToDouble(fineBits);
        double limit = coarse / 3;
        long coarseUnits = 0;
        long fineUnits = 0;
        int i = from;
        for (; i < to; i++) {
            double value = term(a, b, i);
            if (!(Math.abs(value) < limit)) {
                break;
            }
            double upper = value + coarse;
            double rest = value - (upper - coarse);
            double lower = rest + fine;
            coarseUnits += Double.doubleToRawLongBits(upper);
            fineUnits += Double.doubleToRawLongBits(lower);
            if (rest != lower - fine) {
                add(rest - (lower - fine));
            }
        }
        addShifted(coarseUnits - (i - from) * coarseBits, exponent - 1);
        addShifted(fineUnits - (i - from) * fineBits, exponent - 1 - FRACTION_BITS);
        return i;
    }

    private void addBits(long bits) {
        int exponent = (int) (bits >>> FRACTION_BITS) & NOT_FINITE;
        long fraction = bits & (HIDDEN_BIT - 1);
        if (exponent == NOT_FINITE) {
            digits[fraction != 0 ? NANS : bits < 0 ? NEGATIVE_INFINITIES : POSITIVE_INFINITIES]++;
            return;
        }
        long magnitude = exponent == 0 ? fraction : fraction | HIDDEN_BIT;
        long sign = bits >> 63;
        addShifted((magnitude ^ sign) - sign, Math.max(exponent - 1, 0));
    }

    /** Adds {@code units * 2^position}. */
    private void addShifted(long units, int position) {
        int digit = position / Integer.SIZE;
        int shift = position % Integer.SIZE;
        long upper = units >> (Integer.SIZE - shift);
        digits[digit] += (units << shift) & DIGIT_MASK;
        digits[digit + 1] += upper & DIGIT_MASK;
        digits[digit + 2] += upper >> Integer.SIZE;
        countAdds(1);
    }

    private void countAdds(int adds) {
        addsSinceCarry += adds;
        if (addsSinceCarry >= ADDS_BETWEEN_CARRIES) {
            carry(digits);
            addsSinceCarry = 0;
        }
    }

    /** Leaves every digit unsigned but the highest. */
    private static long[] carry(long[] digits) {
        for (int i = 0; i < DIGITS - 1; i++) {
            digits[i + 1] += digits[i] >> Integer.SIZE;
            digits[i] &= DIGIT_MASK;
        }
        return digits;
    }

    private static double round(long[] digits) {
        if (digits[NANS] > 0 || (digits[POSITIVE_INFINITIES] > 0 && digits[NEGATIVE_INFINITIES] > 0)) {
            return Double.NaN;
        } else if (digits[POSITIVE_INFINITIES] > 0 || digits[NEGATIVE_INFINITIES] > 0) {
            return digits[POSITIVE_INFINITIES] > 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        ByteBuffer bytes = ByteBuffer.allocate((DIGITS + 1) * Integer.BYTES).putLong(digits[DIGITS - 1]);
        for (int i = DIGITS - 2; i >= 0; i--) {
            bytes.putInt((int) digits[i]);
        }
        BigInteger sum = new BigInteger(bytes.array());
        BigInteger magnitude = sum.abs();
        int dropped = Math.max(0, magnitude.bitLength() - (FRACTION_BITS + 1));
        long kept = magnitude.shiftRight(dropped).longValue();
        boolean halfOrMore = dropped > 0 && magnitude.testBit(dropped - 1);
        if (halfOrMore && (kept % 2 == 1 || magnitude.getLowestSetBit() < dropped - 1)) {
            kept++;
        }
        double rounded = Math.scalb((double) kept, dropped + Double.MIN_EXPONENT - FRACTION_BITS);
        return sum.signum() < 0 ? -rounded : rounded;
    }
}
