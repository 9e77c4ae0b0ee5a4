package io.jshmem;

import static io.jshmem.RemoteArray.ADDRESSES;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** A symmetric array of doubles. Local access is plain: it orders nothing, and a loop may never see a peer's write. */
public sealed class SymmetricDoubles extends SymmetricArray<SymmetricDoubles>
        permits LocalArrays.CheckedDoubles, LocalArrays.ScatteredDoubles {
    SymmetricDoubles(Shape shape) {
        super(shape);
    }

    /** The copy on PE {@code pe}, through the default context. */
    public RemoteDoubles on(int pe) {
        return new RemoteDoubles(this, checkedPe(pe), null);
    }

    /** The copy on member {@code pe} of the context's team, through that context. */
    public RemoteDoubles on(int pe, Context c) {
        return new RemoteDoubles(this, checkedPe(pe, c), c.stream);
    }

    /** Reads a local element. */
    public double get(long i) {
        double v = ADDRESSES.get(JAVA_DOUBLE_UNALIGNED, addressOf(i, Double.BYTES));
        hold();
        return v;
    }

    /** Writes a local element. */
    public void set(long i, double v) {
        ADDRESSES.set(JAVA_DOUBLE_UNALIGNED, addressOf(i, Double.BYTES), v);
        hold();
    }

    /** Sets every local element. */
    public void fill(double v) {
        fillBits(Double.doubleToRawLongBits(v));
    }

    /** Copies all of {@code src} to the local elements from {@code i} on. */
    public void copyFrom(long i, double[] src) {
        copyIn(i, MemorySegment.ofArray(src));
    }

    /** Copies {@code count} elements of {@code src}, starting at its index {@code from}, to those from {@code i} on. */
    public void copyFrom(long i, double[] src, int from, int count) {
        copyIn(i, LocalSide.range(MemorySegment.ofArray(src), from, count, this));
    }

    /** Fills {@code dst} with the local elements from {@code i} on. */
    public void copyTo(long i, double[] dst) {
        copyOut(i, MemorySegment.ofArray(dst));
    }

    /** Fills {@code count} elements of {@code dst}, starting at its index {@code from}, with those from {@code i} on. */
    public void copyTo(long i, double[] dst, int from, int count) {
        copyOut(i, LocalSide.range(MemorySegment.ofArray(dst), from, count, this));
    }

    /** A copy of the local elements. */
    public double[] toArray() {
        double[] copy = new double[lengthAsJavaArray()];
        copyTo(0, copy);
        return copy;
    }

    @Override
    SymmetricDoubles withShape(Shape other) {
        return LocalArrays.doubles(other);
    }
}
