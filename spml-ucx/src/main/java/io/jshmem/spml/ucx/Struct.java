package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;

/** One of {@link UcpAbi}'s structs in native memory, with fields by name, for calls off the hot path. */
record Struct(StructLayout layout, MemorySegment memory) {
    /** Zeroed room for the fields that any version has beyond ours, in case it copies the whole. */
    static final int ROOM_BYTES = 512;

    Struct(StructLayout layout, Arena arena) {
        this(layout, arena.allocate(ROOM_BYTES, Long.BYTES));
    }

    static long offsetOf(StructLayout layout, String field) {
        return layout.byteOffset(PathElement.groupElement(field));
    }

    Struct set(String field, long value) {
        if (layout.select(PathElement.groupElement(field)).byteSize() == Long.BYTES) {
            memory.set(JAVA_LONG, offsetOf(layout, field), value);
        } else {
            memory.set(JAVA_INT, offsetOf(layout, field), Math.toIntExact(value));
        }
        return this;
    }

    long getWord(String field) {
        return memory.get(JAVA_LONG, offsetOf(layout, field));
    }

    long address() {
        return memory.address();
    }
}
