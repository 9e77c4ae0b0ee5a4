package io.jshmem;

import static io.jshmem.RemoteArray.ADDRESSES;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** A symmetric array of floats. Local access is plain: it orders nothing, and a loop may never see a peer's write. */
public sealed class SymmetricFloats extends SymmetricArray<SymmetricFloats>
        permits LocalArrays.CheckedFloats, LocalArrays.ScatteredFloats {
    SymmetricFloats(Shape shape) {
        super(shape);
    }

    /** The copy on PE {@code pe}, through the default context. */
    public RemoteFloats on(int pe) {
        return new RemoteFloats(this, checkedPe(pe), null);
    }

    /** The copy on member {@code pe} of the context's team, through that context. */
    public RemoteFloats on(int pe, Context c) {
        return new RemoteFloats(this, checkedPe(pe, c), c.stream);
    }

    /** Reads a local element. */
    public float get(long i) {
        float v = ADDRESSES.get(JAVA_FLOAT_UNALIGNED, addressOf(i, Float.BYTES));
        hold();
        return v;
    }

    /** Writes a local element. */
    public void set(long i, float v) {
        ADDRESSES.set(JAVA_FLOAT_UNALIGNED, addressOf(i, Float.BYTES), v);
        hold();
    }

    /** Sets every local element. */
    public void fill(float v) {
        fillBits(Float.floatToRawIntBits(v));
    }

    /** Copies all of {@code src} to the local elements from {@code i} on. */
    public void copyFrom(long i, float[] src) {
        copyIn(i, MemorySegment.ofArray(src));
    }

    /** Copies {@code count} elements of {@code src}, starting at its index {@code from}, to those from {@code i} on. */
    public void copyFrom(long i, float[] src, int from, int count) {
        copyIn(i, LocalSide.range(MemorySegment.ofArray(src), from, count, this));
    }

    /** Fills {@code dst} with the local elements from {@code i} on. */
    public void copyTo(long i, float[] dst) {
        copyOut(i, MemorySegment.ofArray(dst));
    }

    /** Fills {@code count} elements of {@code dst}, starting at its index {@code from}, with those from {@code i} on. */
    public void copyTo(long i, float[] dst, int from, int count) {
        copyOut(i, LocalSide.range(MemorySegment.ofArray(dst), from, count, this));
    }

    /** A copy of the local elements. */
    public float[] toArray() {
        float[] copy = new float[lengthAsJavaArray()];
        copyTo(0, copy);
        return copy;
    }

    @Override
    SymmetricFloats withShape(Shape other) {
        return LocalArrays.floats(other);
    }
}
