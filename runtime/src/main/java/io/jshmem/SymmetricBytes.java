package io.jshmem;

import static io.jshmem.RemoteArray.ADDRESSES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** A symmetric array of bytes. Local access is plain: it orders nothing, and a loop may never see a peer's write. */
public sealed class SymmetricBytes extends SymmetricArray<SymmetricBytes>
        permits LocalArrays.CheckedBytes, LocalArrays.ScatteredBytes {
    SymmetricBytes(Shape shape) {
        super(shape);
    }

    /** The copy on PE {@code pe}, through the default context. */
    public RemoteBytes on(int pe) {
        return new RemoteBytes(this, checkedPe(pe), null);
    }

    /** The copy on member {@code pe} of the context's team, through that context. */
    public RemoteBytes on(int pe, Context c) {
        return new RemoteBytes(this, checkedPe(pe, c), c.stream);
    }

    /** Reads a local element. */
    public byte get(long i) {
        byte v = ADDRESSES.get(JAVA_BYTE, addressOf(i, Byte.BYTES));
        hold();
        return v;
    }

    /** Writes a local element. */
    public void set(long i, byte v) {
        ADDRESSES.set(JAVA_BYTE, addressOf(i, Byte.BYTES), v);
        hold();
    }

    /** Sets every local element. */
    public void fill(byte v) {
        fillBits(v);
    }

    /** Copies all of {@code src} to the local elements from {@code i} on. */
    public void copyFrom(long i, byte[] src) {
        copyIn(i, MemorySegment.ofArray(src));
    }

    /** Copies {@code count} elements of {@code src}, starting at its index {@code from}, to those from {@code i} on. */
    public void copyFrom(long i, byte[] src, int from, int count) {
        copyIn(i, LocalSide.range(MemorySegment.ofArray(src), from, count, this));
    }

    /** Fills {@code dst} with the local elements from {@code i} on. */
    public void copyTo(long i, byte[] dst) {
        copyOut(i, MemorySegment.ofArray(dst));
    }

    /** Fills {@code count} elements of {@code dst}, starting at its index {@code from}, with those from {@code i} on. */
    public void copyTo(long i, byte[] dst, int from, int count) {
        copyOut(i, LocalSide.range(MemorySegment.ofArray(dst), from, count, this));
    }

    /** A copy of the local elements. */
    public byte[] toArray() {
        byte[] copy = new byte[lengthAsJavaArray()];
        copyTo(0, copy);
        return copy;
    }

    @Override
    SymmetricBytes withShape(Shape other) {
        return LocalArrays.bytes(other);
    }
}
