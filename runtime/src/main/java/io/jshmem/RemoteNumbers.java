package io.jshmem;

import io.jshmem.runtime.rma.Stream;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A view whose elements have atomics. Atomics on one element exclude each other whichever PE issues them, and a thread's
 * atomics on one PE take effect in order. A fetching form returns the old value; the others may finish only at {@code
 * quiet}. Floating-point elements are compared by their bits. The vector forms here are atomic element by element.
 *
 * @param <S> the symmetric array's type
 * @param <A> the Java array of its elements
 */
public abstract sealed class RemoteNumbers<S extends SymmetricArray<S>, A> extends RemoteArray<S, A>
        permits RemoteInts, RemoteLongs, RemoteFloats, RemoteDoubles {
    RemoteNumbers(SymmetricArray<S> array, int pe, @Nullable Stream stream) {
        super(array, pe, stream);
    }

    /** Combines the elements from {@code i} on with {@code values}. */
    public final void accumulate(Op op, long i, A values) {
        combine(op, i, wrap(values), null);
    }

    /** Combines the elements from {@code i} on with {@code values}. */
    public final void accumulate(Op op, long i, S values) {
        try (var _ = values.storage.enter()) {
            combine(op, i, LocalSide.toRead(values, array), null);
        }
    }

    /** Combines the elements from {@code i} on with {@code values}. */
    public final void accumulate(Op op, long i, MemorySegment values) {
        combine(op, i, values, null);
    }

    /** Accumulates, and returns the old elements in {@code old}. */
    public final void fetchAccumulate(Op op, long i, A values, A old) {
        combine(op, i, wrap(values), wrap(old));
    }

    /** Accumulates, and returns the old elements in {@code old}. */
    public final void fetchAccumulate(Op op, long i, S values, S old) {
        try (var _ = values.storage.enter()) {
            LocalSide.write(old, array, whole -> combine(op, i, LocalSide.toRead(values, array), whole));
        }
    }

    /** Accumulates, and returns the old elements in {@code old}. */
    public final void fetchAccumulate(Op op, long i, MemorySegment values, MemorySegment old) {
        combine(op, i, values, Objects.requireNonNull(old, "old"));
    }

    /** Stores each of {@code values} where the element equals its {@code expected}; {@code old} gets the old elements. */
    public final void compareSwap(long i, A expected, A values, A old) {
        compareSwap(i, wrap(expected), wrap(values), wrap(old));
    }

    /** Stores each of {@code values} where the element equals its {@code expected}; {@code old} gets the old elements. */
    public final void compareSwap(long i, S expected, S values, S old) {
        try (var _ = expected.storage.enter();
                var _ = values.storage.enter()) {
            LocalSide.write(
                    old,
                    array,
                    whole -> compareSwap(i, LocalSide.toRead(expected, array), LocalSide.toRead(values, array), whole));
        }
    }

    /** Stores each of {@code values} where the element equals its {@code expected}; {@code old} gets the old elements. */
    public final void compareSwap(long i, MemorySegment expected, MemorySegment values, MemorySegment old) {
        try (var _ = array.storage.enter()) {
            long count = LocalSide.lengthOf(values, array);
            requireSameLength("expected", LocalSide.lengthOf(expected, array), count);
            Target at = writing("compareSwap", i, count);
            requireResultFits(at, old, values);
            requireResultFits(at, old, expected);
            if (count > 0) {
                at.channel().compareSwap(at.key(), at.offset(), array.type.arithmetic(), expected, values, old);
            }
        }
    }

    /** As {@link #direct}, for the CPU's atomics. */
    final long directAtomic(long i, int width) {
        return within(array.storage.addressesForAtomics, i, width);
    }

    private void combine(Op op, long i, MemorySegment values, @Nullable MemorySegment old) {
        try (var _ = array.storage.enter()) {
            if (op == Op.COMPLEX_PROD) {
                throw new IllegalArgumentException(
                        "PE " + array.myPe() + ": COMPLEX_PROD spans two elements, so it cannot be atomic");
            }
            long count = LocalSide.lengthOf(values, array);
            var reduction = op.on(array.type, count, array.myPe());
            Target at = writing("accumulate", i, count);
            requireApart(at, values);
            if (old != null) {
                requireResultFits(at, old, values);
            }
            if (count > 0) {
                at.channel().accumulate(at.key(), at.offset(), array.type.arithmetic(), reduction.op(), values, old);
            }
        }
    }

    private void requireResultFits(Target at, MemorySegment old, MemorySegment input) {
        requireSameLength("old", LocalSide.roomIn(old, array), LocalSide.lengthOf(input, array));
        requireApart(at, input);
        requireApart(at, old);
        if (old.address() != input.address() && old.asOverlappingSlice(input).isPresent()) {
            throw new IllegalArgumentException("PE " + array.myPe() + ": old partly overlaps another argument");
        }
    }

    private void requireSameLength(String name, long length, long count) {
        if (length != count) {
            throw new IllegalArgumentException(
                    "PE " + array.myPe() + ": " + name + " has " + length + " elements, and values has " + count);
        }
    }
}
