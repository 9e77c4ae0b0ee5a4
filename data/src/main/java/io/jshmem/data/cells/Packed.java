package io.jshmem.data.cells;

import java.lang.foreign.MemorySegment;

/** A buffer of little-endian elements. It keeps its segment, so that a bulk copy makes no garbage. */
@SuppressWarnings("ArrayRecordComponent")
public record Packed(byte[] bytes, MemorySegment segment) {
    public static Packed ofBytes(int length) {
        byte[] bytes = new byte[length];
        return new Packed(bytes, MemorySegment.ofArray(bytes));
    }
}
