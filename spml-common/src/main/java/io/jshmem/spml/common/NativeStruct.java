package io.jshmem.spml.common;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.Unchecked;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * A C struct of 4- and 8-byte fields, by name, for calls off the hot path. A layout may end with the last field in use.
 *
 * @param layout named after the C type, as its fields are
 * @param memory the struct
 */
public record NativeStruct(StructLayout layout, MemorySegment memory) {
    /** Zeroed room for the fields that any version of a library has beyond ours, in case it copies the whole. */
    public static final int ROOM_BYTES = 512;

    /** A new one, all zero. */
    public NativeStruct(StructLayout layout, Arena arena) {
        this(layout, arena.allocate(ROOM_BYTES, Long.BYTES));
    }

    /** One that a library owns. */
    public NativeStruct(StructLayout layout, long address) {
        this(layout, Unchecked.MEMORY.asSlice(address, layout.byteSize()));
    }

    /** The layout of the C type {@code name}, with the padding that C puts between the fields. */
    public static StructLayout struct(String name, MemoryLayout... fields) {
        List<MemoryLayout> padded = new ArrayList<>();
        long size = 0;
        for (MemoryLayout field : fields) {
            long gap = -size & (field.byteAlignment() - 1);
            if (gap > 0) {
                padded.add(MemoryLayout.paddingLayout(gap));
            }
            padded.add(field);
            size += gap + field.byteSize();
        }
        return MemoryLayout.structLayout(padded.toArray(MemoryLayout[]::new)).withName(name);
    }

    /** A pointer, a size or another field of 8 bytes. */
    public static MemoryLayout word(String name) {
        return JAVA_LONG.withName(name);
    }

    /** An int or an enum. */
    public static MemoryLayout half(String name) {
        return JAVA_INT.withName(name);
    }

    /** Where a field starts. */
    public static long offsetOf(StructLayout layout, String field) {
        return layout.byteOffset(PathElement.groupElement(field));
    }

    /** Sets a field, and returns this struct. */
    public NativeStruct set(String field, long value) {
        if (isWord(field)) {
            memory.set(JAVA_LONG, offsetOf(layout, field), value);
        } else {
            memory.set(JAVA_INT, offsetOf(layout, field), Math.toIntExact(value));
        }
        return this;
    }

    /** A field's value. */
    public long get(String field) {
        long offset = offsetOf(layout, field);
        return isWord(field) ? memory.get(JAVA_LONG, offset) : memory.get(JAVA_INT, offset);
    }

    /** The struct that a field points at. */
    public NativeStruct follow(String field, StructLayout target) {
        return new NativeStruct(target, get(field));
    }

    /** What a C function takes. */
    public long address() {
        return memory.address();
    }

    private boolean isWord(String field) {
        return layout.select(PathElement.groupElement(field)).byteSize() == Long.BYTES;
    }
}
