package io.jshmem.runtime.codec;

import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** How the values of one type become bytes. Any thread may use a format. */
public interface Format<T> {
    /** The most that a value may take: 1 GiB, and the length of an array of that size. */
    int MAX_BYTES = (1 << 30) + Wire.MAX_COUNT_BYTES;

    /** The most records that may lie inside one another. */
    int MAX_DEPTH = 1000;

    /** A user's function from a value to its bytes, or back. */
    interface Conversion<A, B> {
        B apply(A from) throws Exception;
    }

    /** Plans the format of a type, which is slow: keep the result. */
    static <T> Format<T> of(Class<T> type) {
        return LayoutPlanner.formatOf(type, false);
    }

    /** As {@link #of(Class)}, but all NaNs have the same bytes. */
    static <T> Format<T> ofKeys(Class<T> type) {
        return LayoutPlanner.formatOf(type, true);
    }

    static <T> Format<T> of(String name, Conversion<T, byte[]> encoder, Conversion<byte[], T> decoder) {
        return new UserFormat<>(name, Wire.fingerprint("named " + name), encoder, decoder);
    }

    static <T> Format<T> ofBuffers(
            String name,
            ToIntFunction<? super T> size,
            BiConsumer<? super T, ByteBuffer> writer,
            Function<ByteBuffer, ? extends T> reader) {
        return new BufferFormat<>(name, Wire.fingerprint("named " + name), size, writer, reader);
    }

    /** For messages: the type's simple name, or the given name. */
    String name();

    /** Equal in every JVM for equal types. */
    long fingerprint();

    /**
     * Returns the end position, or -1 if the value does not fit below {@code limit}.
     *
     * @throws IllegalArgumentException if the value cannot be encoded
     * @throws NullPointerException if it is null
     */
    int write(T value, byte[] buffer, int at, int limit);

    /** Reads a value that takes exactly these bytes, or throws an {@link IllegalArgumentException}. */
    T read(byte[] buffer, int at, int length);

    /** As {@link #read}, but the value's lists, sets and maps can be changed. */
    default T readModifiable(byte[] buffer, int at, int length) {
        return read(buffer, at, length);
    }

    /** The value's bytes, in an array of exactly their size. */
    byte[] encode(T value);

    /** If so, prefer {@link #encode}: a {@link #write} that does not fit has run the user's encoder in vain. */
    default boolean hasUserEncoder() {
        return false;
    }

    /** Whether a value is a primitive array that comes back as its elements, so that those may travel as they lie. */
    default boolean isPrimitiveArray() {
        return false;
    }

    /** Whether the type holds a set or a map, whose order shows in the bytes although {@code equals} ignores it. */
    default boolean hasSetOrMap() {
        return false;
    }
}
