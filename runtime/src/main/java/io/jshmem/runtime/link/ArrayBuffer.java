package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** A Java array of any primitive. One instance can hold array after array, so that a transfer makes no garbage. */
public final class ArrayBuffer extends Buffer {
    private static final byte[] NOTHING = {};

    private Object array = NOTHING;
    private ValueLayout element = JAVA_BYTE;
    private int shift;

    /** Weak, so that it does not keep the program's array. */
    private @Nullable WeakReference<MemorySegment> view;

    private @Nullable WeakReference<Object> viewed;

    public static ArrayBuffer of(Object array) {
        return new ArrayBuffer().hold(array);
    }

    @SuppressWarnings("IfChainToSwitch") // A switch on types is slow until it is optimised.
    public ArrayBuffer hold(Object primitives) {
        array = primitives;
        if (primitives instanceof double[]) {
            return holds(ValueLayout.JAVA_DOUBLE_UNALIGNED, 3);
        } else if (primitives instanceof long[]) {
            return holds(ValueLayout.JAVA_LONG_UNALIGNED, 3);
        } else if (primitives instanceof int[]) {
            return holds(ValueLayout.JAVA_INT_UNALIGNED, 2);
        } else if (primitives instanceof float[]) {
            return holds(ValueLayout.JAVA_FLOAT_UNALIGNED, 2);
        } else if (primitives instanceof short[]) {
            return holds(ValueLayout.JAVA_SHORT_UNALIGNED, 1);
        } else if (primitives instanceof char[]) {
            return holds(ValueLayout.JAVA_CHAR_UNALIGNED, 1);
        }
        return holds(JAVA_BYTE, 0);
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
        if (array instanceof boolean[] flags) {
            for (int i = 0; i < count; i++) {
                to.set(ValueLayout.JAVA_BOOLEAN, toAt + i, flags[(int) at + i]);
            }
        } else {
            MemorySegment.copy(array, elementsIn(at), to, element, toAt, elementsIn(count));
        }
    }

    @Override
    public void write(long at, MemorySegment from, long fromAt, long count) {
        if (array instanceof boolean[] flags) {
            for (int i = 0; i < count; i++) {
                flags[(int) at + i] = from.get(ValueLayout.JAVA_BOOLEAN, fromAt + i);
            }
        } else {
            MemorySegment.copy(from, element, fromAt, array, elementsIn(at), elementsIn(count));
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

    private ArrayBuffer holds(ValueLayout layout, int widthShift) {
        element = layout;
        shift = widthShift;
        return this;
    }
}
