package io.jshmem;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** The local buffer of a transfer: checked, and in one piece. */
final class LocalSide {
    private LocalSide() {}

    /** The elements in a segment that the program passed for {@code array}. */
    static long lengthOf(MemorySegment buffer, SymmetricArray<?> array) {
        int width = array.type.width();
        requireAccessible(buffer, array.myPe());
        if ((buffer.byteSize() & (width - 1)) != 0) {
            throw new IllegalArgumentException("PE " + array.myPe() + ": a segment of " + buffer.byteSize()
                    + " bytes is no whole number of " + array.type.plural());
        }
        return buffer.byteSize() >> Integer.numberOfTrailingZeros(width);
    }

    static void requireAccessible(MemorySegment buffer, int myPe) {
        if (!buffer.scope().isAlive()) {
            throw new IllegalStateException("PE " + myPe + ": the local segment was closed or freed");
        }
        if (!buffer.isAccessibleBy(Thread.currentThread())) {
            throw new WrongThreadException("PE " + myPe + ": the local segment is confined to another thread");
        }
    }

    /** As {@link #lengthOf}, for a segment to write to. */
    static long roomIn(MemorySegment buffer, SymmetricArray<?> array) {
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("PE " + array.myPe() + ": the local segment to write to is read-only");
        }
        return lengthOf(buffer, array);
    }

    /** The elements of {@code buffer}: itself, or a copy if it is a window of several parts. */
    static MemorySegment toRead(SymmetricArray<?> buffer, SymmetricArray<?> array) {
        buffer.requireSameJob(array.storage.memory());
        if (buffer.storage.plainReads) {
            return buffer.local;
        }
        MemorySegment copy = Arena.ofAuto().allocate(buffer.byteSize(), Long.BYTES);
        buffer.span().read(0, copy);
        return copy;
    }

    /** Lets {@code fill} write to {@code buffer}, through a copy if it is a window of several parts. */
    static void write(SymmetricArray<?> buffer, SymmetricArray<?> array, Consumer<MemorySegment> fill) {
        try (var _ = buffer.storage.enter()) {
            MemorySegment whole = toRead(buffer, array);
            buffer.requireLocallyWritable();
            fill.accept(whole);
            if (!buffer.storage.plainReads) {
                buffer.span().write(0, whole);
            }
        }
    }

    static MemorySegment range(MemorySegment javaArray, int from, int count, SymmetricArray<?> array) {
        long width = array.type.width();
        long length = javaArray.byteSize() / width;
        if (from < 0 || count < 0 || count > length - from) {
            throw new IndexOutOfBoundsException("PE " + array.myPe() + ": " + count + " elements from index " + from
                    + " are out of bounds for a Java array of length " + length);
        }
        return javaArray.asSlice(from * width, count * width);
    }

    static void requireLength(long needed, long length, SymmetricArray<?> array) {
        if (needed > length) {
            throw new IndexOutOfBoundsException("PE " + array.myPe() + ": the stride spans " + needed
                    + " elements, and the local buffer has " + length);
        }
    }
}
