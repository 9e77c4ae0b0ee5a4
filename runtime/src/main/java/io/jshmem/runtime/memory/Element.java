package io.jshmem.runtime.memory;

import io.jshmem.spi.spml.NumberType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The six element types. Code that is written once for all carries a value as its bits, sign-extended in a long. */
public enum Element {
    BYTE("Bytes", 1, NumberType.INT64),
    SHORT("Shorts", 2, NumberType.INT64),
    INT("Ints", 4, NumberType.INT32),
    LONG("Longs", 8, NumberType.INT64),
    FLOAT("Floats", 4, NumberType.FLOAT32),
    DOUBLE("Doubles", 8, NumberType.FLOAT64);

    private final String plural;
    private final int width;
    private final NumberType arithmetic;

    Element(String plural, int width, NumberType arithmetic) {
        this.plural = plural;
        this.width = width;
        this.arithmetic = arithmetic;
    }

    /** As in {@code allocateLongs}. */
    public String plural() {
        return plural;
    }

    /** The same in every JVM, unlike the constant's own hash. */
    public long signature() {
        return plural.hashCode();
    }

    public int width() {
        return width;
    }

    /** The type to compute in. Bytes and shorts compute as longs, and storing cuts them back. */
    public NumberType arithmetic() {
        return arithmetic;
    }

    public long load(MemorySegment memory, long offset) {
        return switch (width) {
            case 1 -> memory.get(ValueLayout.JAVA_BYTE, offset);
            case 2 -> memory.get(ValueLayout.JAVA_SHORT_UNALIGNED, offset);
            default -> arithmetic.load(memory, offset);
        };
    }

    public void store(MemorySegment memory, long offset, long bits) {
        switch (width) {
            case 1 -> memory.set(ValueLayout.JAVA_BYTE, offset, (byte) bits);
            case 2 -> memory.set(ValueLayout.JAVA_SHORT_UNALIGNED, offset, (short) bits);
            default -> arithmetic.store(memory, offset, bits);
        }
    }
}
