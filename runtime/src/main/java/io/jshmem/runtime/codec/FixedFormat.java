package io.jshmem.runtime.codec;

/**
 * The format of a {@link FixedLayout}.
 *
 * @param isUnion whether a value's first byte says which record of a sealed interface it is
 */
public record FixedFormat<T>(String name, long fingerprint, int fixedBytes, boolean isUnion, FixedLayout layout)
        implements Format<T> {
    @Override
    public int write(T value, byte[] buffer, int at, int limit) {
        if (value == null) {
            throw Refusals.nullValue(name);
        }
        try {
            return limit - at < fixedBytes ? -1 : layout.put(value, buffer, at);
        } catch (ClassCastException e) {
            throw cannotEncode(e);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public T read(byte[] buffer, int at, int length) {
        if (length != fixedBytes) {
            throw Refusals.wrongLength(name, length, fixedBytes);
        }
        try {
            return (T) layout.get(buffer, at);
        } catch (RuntimeException e) {
            throw cannotDecode(e);
        }
    }

    @Override
    public byte[] encode(T value) {
        byte[] bytes = new byte[fixedBytes];
        write(value, bytes, 0, fixedBytes);
        return bytes;
    }

    public IllegalArgumentException cannotEncode(ClassCastException cause) {
        return Refusals.cannotEncode(name, cause);
    }

    public IllegalArgumentException cannotDecode(RuntimeException cause) {
        return Refusals.cannotDecode(name, fixedBytes, cause);
    }
}
