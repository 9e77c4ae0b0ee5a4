package io.jshmem;

import static io.jshmem.RemoteArray.ADDRESSES;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** A symmetric array of shorts. Local access is plain: it orders nothing, and a loop may never see a peer's write. */
public sealed class SymmetricShorts extends SymmetricArray<SymmetricShorts>
        permits LocalArrays.CheckedShorts, LocalArrays.ScatteredShorts {
    SymmetricShorts(Shape shape) {
        super(shape);
    }

    /** The copy on PE {@code pe}, through the default context. */
    public RemoteShorts on(int pe) {
        return new RemoteShorts(this, checkedPe(pe), null);
    }

    /** The copy on member {@code pe} of the context's team, through that context. */
    public RemoteShorts on(int pe, Context c) {
        return new RemoteShorts(this, checkedPe(pe, c), c.stream);
    }

    /** Reads a local element. */
    public short get(long i) {
        short v = ADDRESSES.get(JAVA_SHORT_UNALIGNED, addressOf(i, Short.BYTES));
        hold();
        return v;
    }

    /** Writes a local element. */
    public void set(long i, short v) {
        ADDRESSES.set(JAVA_SHORT_UNALIGNED, addressOf(i, Short.BYTES), v);
        hold();
    }

    /** Sets every local element. */
    public void fill(short v) {
        fillBits(v);
    }

    /** Copies all of {@code src} to the local elements from {@code i} on. */
    public void copyFrom(long i, short[] src) {
        copyIn(i, MemorySegment.ofArray(src));
    }

    /** Copies {@code count} elements of {@code src}, starting at its index {@code from}, to those from {@code i} on. */
    public void copyFrom(long i, short[] src, int from, int count) {
        copyIn(i, LocalSide.range(MemorySegment.ofArray(src), from, count, this));
    }

    /** Fills {@code dst} with the local elements from {@code i} on. */
    public void copyTo(long i, short[] dst) {
        copyOut(i, MemorySegment.ofArray(dst));
    }

    /** Fills {@code count} elements of {@code dst}, starting at its index {@code from}, with those from {@code i} on. */
    public void copyTo(long i, short[] dst, int from, int count) {
        copyOut(i, LocalSide.range(MemorySegment.ofArray(dst), from, count, this));
    }

    /** A copy of the local elements. */
    public short[] toArray() {
        short[] copy = new short[lengthAsJavaArray()];
        copyTo(0, copy);
        return copy;
    }

    @Override
    SymmetricShorts withShape(Shape other) {
        return LocalArrays.shorts(other);
    }
}
