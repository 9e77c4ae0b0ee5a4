package io.jshmem.runtime.codec;

/** The format of a {@link FixedLayout}. */
record FixedFormat<T>(String name, long fingerprint, int fixedBytes, boolean isUnion, FixedLayout layout)
        implements Format<T> {
    @Override
    public int write(T value, byte[] buffer, int at, int limit) {
        if (value == null) {
            throw Refusals.nullValue(name);
        }
        try {
            return limit - at < fixedBytes ? -1 : layout.put(value, buffer, at);
        } catch (ClassCastException e) {
            throw Refusals.cannotEncode(name, e);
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
            throw Refusals.cannotDecode(name, length, e);
        }
    }

    @Override
    public byte[] encode(T value) {
        byte[] bytes = new byte[fixedBytes];
        write(value, bytes, 0, fixedBytes);
        return bytes;
    }
}
