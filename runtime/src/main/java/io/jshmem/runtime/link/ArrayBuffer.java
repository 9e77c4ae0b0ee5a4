package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** A Java array of any primitive. One instance can hold array after array, so that a transfer makes no garbage. */
public final class ArrayBuffer extends Buffer {
    private static final byte[] NOTHING = {};

    private Object array = NOTHING;
    private int shift;

    /** Weak, so that it does not keep the program's array. */
    private @Nullable WeakReference<MemorySegment> view;

    private @Nullable WeakReference<Object> viewed;

    public static ArrayBuffer of(Object array) {
        return new ArrayBuffer().hold(array);
    }

    public ArrayBuffer hold(Object primitives) {
        array = primitives;
        shift = primitives instanceof double[] || primitives instanceof long[]
                ? 3
                : primitives instanceof int[] || primitives instanceof float[]
                        ? 2
                        : primitives instanceof short[] || primitives instanceof char[] ? 1 : 0;
        return this;
    }

    /** Lets go of the array, and remembers its type. */
    public void release() {
        array = NOTHING;
    }

    public long byteSize() {
        return bytesOf(Array.getLength(array));
    }

    public long bytesOf(int elements) {
        return (long) elements << shift;
    }

    public int elementsIn(long bytes) {
        return (int) (bytes >> shift);
    }

    @Override
    public void read(long at, MemorySegment to, long toAt, long count) {
        copy(elementsIn(at), elementsIn(count), to, toAt, true);
    }

    @Override
    public void write(long at, MemorySegment from, long fromAt, long count) {
        copy(elementsIn(at), elementsIn(count), from, fromAt, false);
    }

    @Override
    public long getWord(long at) {
        int index = elementsIn(at);
        return array instanceof double[] doubles ? Double.doubleToRawLongBits(doubles[index]) : ((long[]) array)[index];
    }

    @Override
    public void putWord(long at, long bits) {
        if (array instanceof double[] doubles) {
            doubles[elementsIn(at)] = Double.longBitsToDouble(bits);
        } else {
            ((long[]) array)[elementsIn(at)] = bits;
        }
    }

    @Override
    public void copyFrom(long at, Buffer source, long sourceAt, long count) {
        if (source instanceof ArrayBuffer other && other.array.getClass() == array.getClass()) {
            System.arraycopy(other.array, elementsIn(sourceAt), array, elementsIn(at), elementsIn(count));
            return;
        }
        MemorySegment theirs = source instanceof ArrayBuffer ? null : source.segment();
        if (theirs != null) {
            write(at, theirs, sourceAt, count);
        } else {
            super.copyFrom(at, source, sourceAt, count);
        }
    }

    @Override
    public @Nullable MemorySegment segment() {
        MemorySegment known = view != null && viewed != null && viewed.refersTo(array) ? view.get() : null;
        if (known != null || array instanceof boolean[]) {
            return known;
        }
        MemorySegment made = switch (array) {
            case double[] doubles -> MemorySegment.ofArray(doubles);
            case long[] longs -> MemorySegment.ofArray(longs);
            case int[] ints -> MemorySegment.ofArray(ints);
            case float[] floats -> MemorySegment.ofArray(floats);
            case short[] shorts -> MemorySegment.ofArray(shorts);
            case char[] chars -> MemorySegment.ofArray(chars);
            default -> MemorySegment.ofArray((byte[]) array);
        };
        view = new WeakReference<>(made);
        viewed = new WeakReference<>(array);
        return made;
    }

    /**
     * With a constant layout, the JIT folds most of the JDK's checks. And it inlines no method of over 325 bytes, so it
     * compiles those copies once here, and not again in every caller during a job's first second.
     */
    @SuppressWarnings("IfChainToSwitch") // A switch on types is slow until it is optimised.
    private void copy(int index, int count, MemorySegment other, long at, boolean out) {
        if (array instanceof double[] doubles) {
            if (out) MemorySegment.copy(doubles, index, other, JAVA_DOUBLE_UNALIGNED, at, count);
            else MemorySegment.copy(other, JAVA_DOUBLE_UNALIGNED, at, doubles, index, count);
        } else if (array instanceof long[] longs) {
            if (out) MemorySegment.copy(longs, index, other, JAVA_LONG_UNALIGNED, at, count);
            else MemorySegment.copy(other, JAVA_LONG_UNALIGNED, at, longs, index, count);
        } else if (array instanceof int[] ints) {
            if (out) MemorySegment.copy(ints, index, other, JAVA_INT_UNALIGNED, at, count);
            else MemorySegment.copy(other, JAVA_INT_UNALIGNED, at, ints, index, count);
        } else if (array instanceof float[] floats) {
            if (out) MemorySegment.copy(floats, index, other, JAVA_FLOAT_UNALIGNED, at, count);
            else MemorySegment.copy(other, JAVA_FLOAT_UNALIGNED, at, floats, index, count);
        } else if (array instanceof byte[] bytes) {
            if (out) MemorySegment.copy(bytes, index, other, JAVA_BYTE, at, count);
            else MemorySegment.copy(other, JAVA_BYTE, at, bytes, index, count);
        } else if (array instanceof short[] shorts) {
            if (out) MemorySegment.copy(shorts, index, other, JAVA_SHORT_UNALIGNED, at, count);
            else MemorySegment.copy(other, JAVA_SHORT_UNALIGNED, at, shorts, index, count);
        } else if (array instanceof char[] chars) {
            if (out) MemorySegment.copy(chars, index, other, JAVA_CHAR_UNALIGNED, at, count);
            else MemorySegment.copy(other, JAVA_CHAR_UNALIGNED, at, chars, index, count);
        } else {
            boolean[] flags = (boolean[]) array;
            for (int i = 0; i < count; i++) {
                if (out) other.set(JAVA_BOOLEAN, at + i, flags[index + i]);
                else flags[index + i] = other.get(JAVA_BOOLEAN, at + i);
            }
        }
    }
}
