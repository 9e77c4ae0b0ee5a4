package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

/** A symmetric array of any element type; {@code handle} is the {@code SymmetricLongs} or its like. */
record TypedArray(Element element, Object handle) {
    /** A {@code RemoteLongs} or its like. */
    record Remote(Object handle) {
        Object call(String method, Object... arguments) {
            return Calls.call(handle, method, arguments);
        }
    }

    Object call(String method, Object... arguments) {
        return Calls.call(handle, method, arguments);
    }

    long length() {
        return (long) call("length");
    }

    TypedArray slice(long from, long length) {
        return new TypedArray(element, call("slice", from, length));
    }

    Remote on(int pe) {
        return new Remote(call("on", pe));
    }

    void write(long... values) {
        call("copyFrom", 0L, element.javaArray(values));
    }

    void fill(long value) {
        call("fill", element.box(value));
    }

    void free() {
        call("free");
    }

    void assertHolds(long[] expected, Object what) {
        assertArrayEquals(expected, element.read(handle), () -> element + " " + what);
    }
}
