package io.jshmem;

import static io.jshmem.RemoteArray.ADDRESSES;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** A symmetric array of ints. Local access is plain: it orders nothing, and a loop may never see a peer's write. */
public sealed class SymmetricInts extends SymmetricIntegers<SymmetricInts, int[]>
        permits LocalArrays.CheckedInts, LocalArrays.ScatteredInts {
    SymmetricInts(Shape shape) {
        super(shape);
    }

    /** The copy on PE {@code pe}, through the default context. */
    public RemoteInts on(int pe) {
        return new RemoteInts(this, checkedPe(pe), null);
    }

    /** The copy on member {@code pe} of the context's team, through that context. */
    public RemoteInts on(int pe, Context c) {
        return new RemoteInts(this, checkedPe(pe, c), c.stream);
    }

    /** Reads a local element. */
    public int get(long i) {
        int v = ADDRESSES.get(JAVA_INT_UNALIGNED, addressOf(i, Integer.BYTES));
        hold();
        return v;
    }

    /** Writes a local element. */
    public void set(long i, int v) {
        ADDRESSES.set(JAVA_INT_UNALIGNED, addressOf(i, Integer.BYTES), v);
        hold();
    }

    /** Sets every local element. */
    public void fill(int v) {
        fillBits(v);
    }

    /** Copies all of {@code src} to the local elements from {@code i} on. */
    public void copyFrom(long i, int[] src) {
        copyIn(i, MemorySegment.ofArray(src));
    }

    /** Copies {@code count} elements of {@code src}, starting at its index {@code from}, to those from {@code i} on. */
    public void copyFrom(long i, int[] src, int from, int count) {
        copyIn(i, LocalSide.range(MemorySegment.ofArray(src), from, count, this));
    }

    /** Fills {@code dst} with the local elements from {@code i} on. */
    public void copyTo(long i, int[] dst) {
        copyOut(i, MemorySegment.ofArray(dst));
    }

    /** Fills {@code count} elements of {@code dst}, starting at its index {@code from}, with those from {@code i} on. */
    public void copyTo(long i, int[] dst, int from, int count) {
        copyOut(i, LocalSide.range(MemorySegment.ofArray(dst), from, count, this));
    }

    /** A copy of the local elements. */
    public int[] toArray() {
        int[] copy = new int[lengthAsJavaArray()];
        copyTo(0, copy);
        return copy;
    }

    /** Waits until element {@code i} compares so with {@code v}, and returns the value that did. */
    public int waitUntil(long i, Cmp c, long v) {
        return (int) awaitValue(i, c, v);
    }

    /** As {@link #waitUntil(long, Cmp, long)}, but empty if {@code timeout} passes first. */
    public OptionalInt waitUntil(long i, Cmp c, long v, Duration timeout) {
        OptionalLong seen = awaitValue(i, c, v, timeout);
        return seen.isPresent() ? OptionalInt.of((int) seen.getAsLong()) : OptionalInt.empty();
    }

    @Override
    long[] widen(int[] comparands) {
        return Arrays.stream(comparands).asLongStream().toArray();
    }

    @Override
    SymmetricInts withShape(Shape other) {
        return LocalArrays.ints(other);
    }
}
