package io.jshmem.spi.spml;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The element types of an accumulate. A value travels as its bits in a {@code long}, sign-extended from 4 bytes. */
public enum NumberType {
    /** Java's {@code int}. */
    INT32(4),
    /** Java's {@code long}. */
    INT64(8),
    /** Java's {@code float}. */
    FLOAT32(4),
    /** Java's {@code double}. */
    FLOAT64(8);

    private final int width;

    NumberType(int width) {
        this.width = width;
    }

    /** The size of an element in bytes. */
    public int width() {
        return width;
    }

    /** Whether this is a floating-point type. */
    public boolean isFloating() {
        return this == FLOAT32 || this == FLOAT64;
    }

    /** Reads an element's bits at a byte offset, which need not be aligned. */
    public long load(MemorySegment memory, long offset) {
        return width == 8
                ? memory.get(ValueLayout.JAVA_LONG_UNALIGNED, offset)
                : memory.get(ValueLayout.JAVA_INT_UNALIGNED, offset);
    }

    /** Writes an element's bits at a byte offset, which need not be aligned. */
    public void store(MemorySegment memory, long offset, long bits) {
        if (width == 8) {
            memory.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, bits);
        } else {
            memory.set(ValueLayout.JAVA_INT_UNALIGNED, offset, (int) bits);
        }
    }
}
