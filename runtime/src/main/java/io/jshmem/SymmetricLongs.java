package io.jshmem;

import static io.jshmem.RemoteArray.ADDRESSES;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.OptionalLong;

/** A symmetric array of longs. Local access is plain: it orders nothing, and a loop may never see a peer's write. */
public sealed class SymmetricLongs extends SymmetricIntegers<SymmetricLongs, long[]>
        permits LocalArrays.CheckedLongs, LocalArrays.ScatteredLongs {
    SymmetricLongs(Shape shape) {
        super(shape);
    }

    /** The copy on PE {@code pe}, through the default context. */
    public RemoteLongs on(int pe) {
        return new RemoteLongs(this, checkedPe(pe), null);
    }

    /** The copy on member {@code pe} of the context's team, through that context. */
    public RemoteLongs on(int pe, Context c) {
        return new RemoteLongs(this, checkedPe(pe, c), c.stream);
    }

    /** Reads a local element. */
    public long get(long i) {
        long v = ADDRESSES.get(JAVA_LONG_UNALIGNED, addressOf(i, Long.BYTES));
        hold();
        return v;
    }

    /** Writes a local element. */
    public void set(long i, long v) {
        ADDRESSES.set(JAVA_LONG_UNALIGNED, addressOf(i, Long.BYTES), v);
        hold();
    }

    /** Sets every local element. */
    public void fill(long v) {
        fillBits(v);
    }

    /** Copies all of {@code src} to the local elements from {@code i} on. */
    public void copyFrom(long i, long[] src) {
        copyIn(i, MemorySegment.ofArray(src));
    }

    /** Copies {@code count} elements of {@code src}, starting at its index {@code from}, to those from {@code i} on. */
    public void copyFrom(long i, long[] src, int from, int count) {
        copyIn(i, LocalSide.range(MemorySegment.ofArray(src), from, count, this));
    }

    /** Fills {@code dst} with the local elements from {@code i} on. */
    public void copyTo(long i, long[] dst) {
        copyOut(i, MemorySegment.ofArray(dst));
    }

    /** Fills {@code count} elements of {@code dst}, starting at its index {@code from}, with those from {@code i} on. */
    public void copyTo(long i, long[] dst, int from, int count) {
        copyOut(i, LocalSide.range(MemorySegment.ofArray(dst), from, count, this));
    }

    /** A copy of the local elements. */
    public long[] toArray() {
        long[] copy = new long[lengthAsJavaArray()];
        copyTo(0, copy);
        return copy;
    }

    /** Waits until element {@code i} compares so with {@code v}, and returns the value that did. */
    public long waitUntil(long i, Cmp c, long v) {
        return awaitValue(i, c, v);
    }

    /** As {@link #waitUntil(long, Cmp, long)}, but empty if {@code timeout} passes first. */
    public OptionalLong waitUntil(long i, Cmp c, long v, Duration timeout) {
        return awaitValue(i, c, v, timeout);
    }

    @Override
    long[] widen(long[] comparands) {
        return comparands;
    }

    @Override
    SymmetricLongs withShape(Shape other) {
        return LocalArrays.longs(other);
    }
}
