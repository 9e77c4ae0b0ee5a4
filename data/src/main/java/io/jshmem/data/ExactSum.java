package io.jshmem.data;

import io.jshmem.Op;
import io.jshmem.Team;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * A sum of doubles that is rounded only when it is read, so it has the same bits for any order and any number of PEs. A
 * sum of zero is +0.0; infinities and NaN follow IEEE 754. One thread at a time may use it.
 */
public final class ExactSum {
    /*
     * The sum is one integer, in units of the smallest double, 2^-1074. Its digits have 32 bits and lie in longs, so
     * carries can wait. Three counts of values that are not finite follow the digits.
     *
     * Arrays go a block at a time, in loops that the JIT turns into vector code. Adding a constant larger than all of
     * the block rounds each value to a multiple of one unit, and leaves that multiple in the low bits of the result,
     * where integer additions sum it exactly. What the rounding cut off is a double again, and the next pass takes it.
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

    /** Each value gives a pass at most 2^51 units, and their sum must fit a long. */
    private static final int BLOCK = 1024;

    /** A pass takes 51 bits. Values that lie further apart than these passes reach are added one by one. */
    private static final int PASSES = 5;

    private final long[] digits = new long[NANS + 1];
    private int addsSinceCarry;

    /** The bits of doubles. As a {@code double[]} it might be the caller's array, for all that the JIT knows. */
    private long[] block = {};

    /** Zero. */
    public ExactSum() {}

    /** Adds a value, and returns this sum. */
    public ExactSum add(double value) {
        addBits(Double.doubleToRawLongBits(value));
        return this;
    }

    /** Adds {@code count} values, and returns this sum. */
    public ExactSum add(double[] values, int from, int count) {
        Objects.checkFromIndexSize(from, count, values.length);
        for (int left = count; left > 0; left -= BLOCK) {
            int size = Math.min(left, BLOCK);
            addBlock(size, load(blockOf(size), values, from + (count - left), size));
        }
        return this;
    }

    /** Adds {@code a[i] * b[i]} for {@code count} indices, each product rounded as Java does, and returns this sum. */
    public ExactSum addProducts(double[] a, double[] b, int from, int count) {
        Objects.checkFromIndexSize(from, count, Math.min(a.length, b.length));
        for (int left = count; left > 0; left -= BLOCK) {
            int size = Math.min(left, BLOCK);
            addBlock(size, loadProducts(blockOf(size), a, b, from + (count - left), size));
        }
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

    private long[] blockOf(int size) {
        if (block.length < size) {
            block = new long[size];
        }
        return block;
    }

    /** Returns the largest magnitude, as the next two methods do. */
    private static long load(long[] block, double[] values, int from, int size) {
        long largest = 0;
        for (int i = 0; i < size; i++) {
            long bits = Double.doubleToRawLongBits(values[from + i]);
            block[i] = bits;
            largest = Math.max(largest, bits & Long.MAX_VALUE);
        }
        return largest;
    }

    private static long loadProducts(long[] block, double[] a, double[] b, int from, int size) {
        long largest = 0;
        for (int i = 0; i < size; i++) {
            long bits = Double.doubleToRawLongBits(a[from + i] * b[from + i]);
            block[i] = bits;
            largest = Math.max(largest, bits & Long.MAX_VALUE);
        }
        return largest;
    }

    private long takeLeadingBits(long[] block, int size, int exponent) {
        long offsetBits = (long) exponent << FRACTION_BITS | HIDDEN_BIT >> 1;
        double offset = Double.longBitsToDouble(offsetBits);
        long units = 0;
        long largest = 0;
        for (int i = 0; i < size; i++) {
            double value = Double.longBitsToDouble(block[i]);
            double shifted = value + offset;
            long rest = Double.doubleToRawLongBits(value - (shifted - offset));
            block[i] = rest;
            units += Double.doubleToRawLongBits(shifted);
            largest = Math.max(largest, rest & Long.MAX_VALUE);
        }
        addShifted(units - size * offsetBits, exponent - 1);
        return largest;
    }

    private void addBlock(int size, long largest) {
        for (int pass = 0; pass < PASSES && largest >= HIDDEN_BIT; pass++) {
            int exponent = (int) (largest >>> FRACTION_BITS) + 2;
            if (exponent >= NOT_FINITE - 1) {
                break;
            }
            largest = takeLeadingBits(block, size, exponent);
        }
        if (largest != 0) {
            for (int i = 0; i < size; i++) {
                addBits(block[i]);
            }
        }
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
        if (++addsSinceCarry == ADDS_BETWEEN_CARRIES) {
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
