package io.jshmem.runtime.codec;

import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** A user's functions that work in the caller's buffer, of which they see only the value's own bytes. */
record BufferFormat<T>(
        String name,
        long fingerprint,
        ToIntFunction<? super T> size,
        BiConsumer<? super T, ByteBuffer> writer,
        Function<ByteBuffer, ? extends T> reader)
        implements Format<T> {
    @Override
    public int write(T value, byte[] buffer, int at, int limit) {
        int bytes = measure(value);
        if (limit - at < bytes) {
            return -1;
        }
        put(value, ByteBuffer.wrap(buffer).slice(at, bytes));
        return at + bytes;
    }

    @Override
    public byte[] encode(T value) {
        byte[] bytes = new byte[measure(value)];
        put(value, ByteBuffer.wrap(bytes));
        return bytes;
    }

    @Override
    public T read(byte[] buffer, int at, int length) {
        T value;
        try {
            value = reader.apply(ByteBuffer.wrap(buffer).slice(at, length));
        } catch (BufferUnderflowException e) {
            throw Refusals.cannotDecode(name, length, e);
        }
        if (value == null) {
            throw new IllegalArgumentException("the reader of " + name + " returned null");
        }
        return value;
    }

    private int measure(T value) {
        if (value == null) {
            throw Refusals.nullValue(name);
        }
        int bytes = size.applyAsInt(value);
        if (bytes < 0 || bytes > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "cannot encode this " + name + ": its size is given as " + bytes + ", and must be 0 to 1 GiB");
        }
        return bytes;
    }

    private void put(T value, ByteBuffer out) {
        try {
            writer.accept(value, out);
        } catch (BufferOverflowException e) {
            throw Refusals.cannotEncode(name, e);
        }
        if (out.position() != out.capacity()) {
            throw new IllegalArgumentException("cannot encode this " + name + ": its size is given as " + out.capacity()
                    + ", and the writer put " + out.position() + " bytes");
        }
    }
}
