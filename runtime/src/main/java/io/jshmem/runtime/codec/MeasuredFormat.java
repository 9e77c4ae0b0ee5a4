package io.jshmem.runtime.codec;

/** The format of a type whose values are measured before they are written. */
record MeasuredFormat<T>(String name, long fingerprint, int fixedBytes, boolean hasSetOrMap, Layout layout)
        implements Format<T> {
    @Override
    public int write(T value, byte[] buffer, int at, int limit) {
        int size = measure(value);
        return limit - at < size ? -1 : put(value, buffer, at, size);
    }

    @Override
    public byte[] encode(T value) {
        byte[] bytes = new byte[measure(value)];
        put(value, bytes, 0, bytes.length);
        return bytes;
    }

    @Override
    @SuppressWarnings("unchecked")
    public T read(byte[] buffer, int at, int length) {
        try {
            Cursor in = new Cursor(buffer, at, length);
            Object value = layout.take(in, 0);
            in.requireEnd();
            return (T) value;
        } catch (RuntimeException e) {
            throw Refusals.cannotDecode(name, length, e);
        }
    }

    private int measure(T value) {
        if (value == null) {
            throw Refusals.nullValue(name);
        }
        try {
            return (int) Wire.bounded(layout.measure(value, 0, 0));
        } catch (RuntimeException e) {
            throw Refusals.cannotEncode(name, e);
        }
    }

    private int put(T value, byte[] buffer, int at, int size) {
        try {
            int end = layout.put(value, buffer, at);
            if (end != at + size) {
                throw Refusals.changed();
            }
            return end;
        } catch (RuntimeException e) {
            throw Refusals.cannotEncode(name, e);
        }
    }

    @Override
    public boolean isPrimitiveArray() {
        return layout instanceof PrimitiveArrayLayout;
    }
}
