package io.jshmem.spml.tcp;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Native memory that holds frames from {@link #start} to {@link #end}. One thread uses it at a time. */
final class Buffer {
    final MemorySegment memory;

    /** For headers: before the JIT has run, a {@code ByteBuffer} is many times quicker than a segment. */
    final ByteBuffer bytes;

    final int capacity;
    private final ByteBuffer window;
    int start;
    int end;

    Buffer(MemorySegment memory) {
        this.memory = memory;
        bytes = memory.asByteBuffer().order(ByteOrder.nativeOrder());
        window = memory.asByteBuffer();
        capacity = bytes.capacity();
    }

    /** A range for a socket to read or fill, valid until the next call. */
    ByteBuffer window(int from, int to) {
        return window.limit(to).position(from);
    }
}
