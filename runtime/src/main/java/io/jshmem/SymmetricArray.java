package io.jshmem;

import io.jshmem.memheap.PeerKey;
import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.memory.Memory;
import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.memory.Storage;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * An array of which every PE has a copy. Its own methods work on this PE's copy, as plain memory; {@code on(pe)} reaches
 * another's.
 *
 * @param <S> the array's own type
 */
public abstract sealed class SymmetricArray<S extends SymmetricArray<S>>
        permits SymmetricBytes, SymmetricShorts, SymmetricIntegers, SymmetricFloats, SymmetricDoubles {
    final Storage storage;
    final Element type;
    final long offset;
    final long length;

    /** This PE's copy, if the storage is in one piece. */
    final MemorySegment local;

    /** Whether it may have another length on another PE. */
    final boolean isWindow;

    private final long address;
    private final Shape shape;
    private final Span span;

    SymmetricArray(Shape shape) {
        this.shape = shape;
        storage = shape.storage();
        type = shape.type();
        offset = shape.offset();
        length = shape.length();
        span = Span.of(storage, type, offset, length);
        local = span.local();
        isWindow = storage.segment().isWindow();
        address = storage.segment().ownAddress() + offset;
    }

    abstract S withShape(Shape other);

    /** The number of elements on this PE. */
    public final long length() {
        storage.requireLive();
        return length;
    }

    /**
     * This PE's copy, for the Vector API and native code. It dies with the array. On a window of several parts this
     * throws IllegalStateException.
     */
    public final MemorySegment segment() {
        storage.requireLive();
        if (!storage.plainReads) {
            throw new IllegalStateException(
                    "PE " + myPe() + ": " + this + " lies in several parts, so it has no one segment");
        }
        return storage.lend(local);
    }

    /** A view of {@code length} elements from index {@code from} on, on every PE. Making one is local. */
    public final S slice(long from, long length) {
        storage.requireLive();
        requireRange("slice", myPe(), from, length, this.length);
        return withShape(new Shape(storage, type, offset + from * type.width(), length, true, shape.alignment()));
    }

    /**
     * Collective. Returns an array of the new length that starts with this one's elements, and is zero beyond them. This
     * one ends, unless the call throws.
     */
    public final S resize(long length) {
        Memory memory = storage.memory();
        Storage resized = memory.allocations()
                .resize(
                        () -> "resize(" + length + ") of " + this,
                        () -> requireOwner("resize"),
                        storage,
                        type,
                        length,
                        shape.alignment());
        return withShape(Shape.whole(resized, type, shape.alignment()));
    }

    /** Collective. Completes all operations, and ends this array with its slices, views and segments. */
    public final void free() {
        storage.memory().free(() -> "free() of " + this, () -> requireOwner("free"), storage);
    }

    /** Names the array as messages do: its type, its allocation's number and its range, as in {@code Longs#3[0..8)}. */
    @Override
    public final String toString() {
        long from = (offset - storage.offset()) / type.width();
        return type.plural() + "#" + storage.id() + "[" + from + ".." + (from + length) + ")";
    }

    final int myPe() {
        return storage.memory().job().myPe();
    }

    final long byteSize() {
        return length * type.width();
    }

    final Span span() {
        return span;
    }

    /** Freeing empties the table, so one comparison checks both the PE and the array's life. */
    final int checkedPe(int pe) {
        if (Integer.compareUnsigned(pe, storage.addresses.length) >= 0) {
            storage.requireLive();
            throw new IndexOutOfBoundsException("PE " + myPe() + ": " + this + " is on no PE " + pe + "; the job has "
                    + storage.memory().job().nPes());
        }
        return pe;
    }

    final int checkedPe(int pe, Context context) {
        if (!context.stream.owner().equals(storage.memory().streams())) {
            throw new IllegalArgumentException("PE " + myPe() + ": the context belongs to another PE or job");
        }
        return checkedPe(context.worldPe(pe));
    }

    /** In the form that the JIT knows as a range check, and can lift out of a loop. */
    final long checkedIndex(long i) {
        try {
            return Objects.checkIndex(i, length);
        } catch (IndexOutOfBoundsException e) {
            throw outOfBounds("access", myPe(), i, 1, length);
        }
    }

    /** Where a local element lies, if {@link Shape#hasAddress}. {@link #hold} follows its use. */
    final long addressOf(long i, int width) {
        return address + indexToRead(i) * width;
    }

    /** Keeps this array reachable up to here, and through it the addresses of all its copies. */
    @SuppressWarnings("ReachabilityFenceUsage") // Nothing between the access and this call can throw.
    final void hold() {
        Reference.reachabilityFence(this);
    }

    final long indexToRead(long i) {
        storage.requireLive();
        return checkedIndex(i);
    }

    final long indexToWrite(long i) {
        requireLocallyWritable();
        return checkedIndex(i);
    }

    /** A window's length is its owner's; a slice of one is cut to what the owner has. */
    final long lengthAt(PeerKey peer) {
        if (!isWindow) {
            return length;
        }
        Shape.requireGrain(storage, peer.pe(), peer.grain(), type);
        long there = Math.max(0, peer.byteSize() - offset) / type.width();
        return shape.isSlice() ? Math.min(there, length) : there;
    }

    final void requireRange(String operation, int pe, long from, long count, long limit) {
        if (from < 0 || count < 0 || count > limit - from) {
            throw outOfBounds(operation, pe, from, count, limit);
        }
    }

    final void requireSameJob(Memory memory) {
        if (!storage.memory().equals(memory)) {
            throw new IllegalArgumentException(
                    "PE " + memory.job().myPe() + ": " + this + " belongs to another PE or job");
        }
        storage.requireLive();
    }

    final void requireRemotelyWritable(String operation) {
        if (!storage.region().writable()) {
            throw new ReadOnlyWindowException("PE " + myPe() + ": " + operation + " would write to " + this
                    + ", a view of a READ_ONLY window. Expose it with READ_WRITE.");
        }
    }

    final void requireLocallyWritable() {
        storage.requireLive();
        if (!storage.isLocallyWritable()) {
            throw new ReadOnlyWindowException("PE " + myPe() + ": " + this + " is a view of read-only memory");
        }
    }

    final long loadSlowly(long i) {
        try (var _ = storage.enter()) {
            storage.requireLive();
            return span().load(checkedIndex(i) * type.width());
        }
    }

    final void storeSlowly(long i, long bits) {
        try (var _ = storage.enter()) {
            requireLocallyWritable();
            span().store(checkedIndex(i) * type.width(), bits);
        }
    }

    final void fillBits(long bits) {
        try (var _ = storage.enter()) {
            requireLocallyWritable();
            span().fill(bits);
        }
    }

    final void copyIn(long i, MemorySegment source) {
        try (var _ = storage.enter()) {
            requireLocallyWritable();
            requireRange("copyFrom", myPe(), i, source.byteSize() / type.width(), length);
            span().write(i * type.width(), source);
        }
    }

    final void copyOut(long i, MemorySegment destination) {
        try (var _ = storage.enter()) {
            storage.requireLive();
            requireRange("copyTo", myPe(), i, destination.byteSize() / type.width(), length);
            span().read(i * type.width(), destination);
        }
    }

    final int lengthAsJavaArray() {
        if (length() > Integer.MAX_VALUE - Long.BYTES) {
            throw new IllegalStateException(
                    "PE " + myPe() + ": " + this + " is too long for a Java array; take slices");
        }
        return (int) length;
    }

    private IndexOutOfBoundsException outOfBounds(String operation, int pe, long from, long count, long limit) {
        String what = count == 1 ? "index " + from : count + " elements from index " + from;
        return new IndexOutOfBoundsException("PE " + myPe() + ": " + operation + " of " + what
                + " is out of bounds for " + this + ", whose length on PE " + pe + " is " + limit);
    }

    private void requireOwner(String operation) {
        storage.requireLive();
        if (shape.isSlice() || isWindow) {
            throw new IllegalStateException("PE " + myPe() + ": cannot " + operation + " " + this + ", which is "
                    + (shape.isSlice() ? "a slice; use the whole array" : "a window's view; free the window"));
        }
    }
}
