package io.jshmem.it.matrix;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** What the local side of a transfer can be. */
enum Form {
    JAVA_ARRAY,
    SYMMETRIC_ARRAY,
    NATIVE_SEGMENT,
    HEAP_SEGMENT;

    /** Makes buffers of one form and element type, which last until it is closed. */
    static final class Buffers implements AutoCloseable {
        private final Arena arena = Arena.ofConfined();
        private final Form form;
        private final TypedArray scratch;
        private long used;

        private Buffers(Form form, TypedArray scratch) {
            this.form = form;
            this.scratch = scratch;
        }

        Object of(long... values) {
            Element element = scratch.element();
            long bytes = (long) values.length * element.width;
            return switch (form) {
                case JAVA_ARRAY -> element.javaArray(values);
                case SYMMETRIC_ARRAY -> nextSlice(values);
                case NATIVE_SEGMENT -> filled(arena.allocate(bytes, element.width), values);
                case HEAP_SEGMENT ->
                    filled(MemorySegment.ofArray(new long[values.length]).asSlice(0, bytes), values);
            };
        }

        Object empty(int length) {
            return of(new long[length]);
        }

        @Override
        public void close() {
            arena.close();
        }

        private Object nextSlice(long[] values) {
            TypedArray slice = scratch.slice(used, values.length);
            used += values.length;
            slice.write(values);
            return slice.handle();
        }

        private MemorySegment filled(MemorySegment segment, long[] values) {
            Element element = scratch.element();
            MemorySegment.copy(element.javaArray(values), 0, segment, element.layout, 0, values.length);
            return segment;
        }
    }

    static Form inTurn(int turn) {
        return List.of(values()).get(turn % values().length);
    }

    /** Symmetric buffers are cut from {@code scratch}. */
    Buffers buffers(TypedArray scratch) {
        return new Buffers(this, scratch);
    }
}
