package io.jshmem.runtime.collective;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A leader's bytes in the middle of a round. It grows, and is kept for the next collective. */
final class RiderBuffer {
    private byte[] bytes = {};
    private MemorySegment memory = MemorySegment.ofArray(bytes);
    private int length;

    int length() {
        return length;
    }

    void clear() {
        length = 0;
    }

    /** Adds {@code more} bytes at the end, for the caller to fill. */
    MemorySegment extend(int more) {
        if (length + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(length + more, 2 * bytes.length));
            memory = MemorySegment.ofArray(bytes);
        }
        length += more;
        return memory.asSlice(length - more, more);
    }

    /** Adds a record of two numbers and {@code more} bytes, and returns those to fill. */
    MemorySegment addRecord(int first, int second, int more) {
        MemorySegment record = extend(2 * Integer.BYTES + more);
        record.set(JAVA_INT_UNALIGNED, 0, first);
        record.set(JAVA_INT_UNALIGNED, Integer.BYTES, second);
        return record.asSlice(2 * Integer.BYTES);
    }

    int firstOf(int recordAt) {
        return memory.get(JAVA_INT_UNALIGNED, recordAt);
    }

    int secondOf(int recordAt) {
        return memory.get(JAVA_INT_UNALIGNED, (long) recordAt + Integer.BYTES);
    }

    MemorySegment bytesOf(int recordAt, int count) {
        return memory.asSlice(recordAt + 2L * Integer.BYTES, count);
    }

    static int recordBytes(int count) {
        return 2 * Integer.BYTES + count;
    }

    MemorySegment all() {
        return memory.asSlice(0, length);
    }
}
