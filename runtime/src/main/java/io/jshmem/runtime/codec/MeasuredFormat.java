package io.jshmem.runtime.codec;

/** The format of a type whose values are measured before they are written. */
record MeasuredFormat<T>(String name, long fingerprint, boolean hasSetOrMap, Layout layout) implements Format<T> {
    /** In place of a size: the value needs the {@link DeepStack}. */
    private static final int DEEP = -1;

    @Override
    public int write(T value, byte[] buffer, int at, int limit) {
        int size = measure(value, DeepStack.CALLERS_DEPTH);
        if (size == DEEP) {
            return writeDeep(value, buffer, at, limit);
        }
        return limit - at < size ? -1 : put(value, buffer, at, size);
    }

    @Override
    public byte[] encode(T value) {
        int size = measure(value, DeepStack.CALLERS_DEPTH);
        return size == DEEP ? DeepStack.call(() -> encode(value, measure(value, 0))) : encode(value, size);
    }

    @Override
    public T read(byte[] buffer, int at, int length) {
        return take(buffer, at, length, false, DeepStack.CALLERS_DEPTH);
    }

    @Override
    public T readModifiable(byte[] buffer, int at, int length) {
        return take(buffer, at, length, true, DeepStack.CALLERS_DEPTH);
    }

    @Override
    public boolean isPrimitiveArray() {
        return layout instanceof PrimitiveArrayLayout;
    }

    private int writeDeep(T value, byte[] buffer, int at, int limit) {
        return DeepStack.call(() -> {
            int size = measure(value, 0);
            return limit - at < size ? -1 : put(value, buffer, at, size);
        });
    }

    private byte[] encode(T value, int size) {
        byte[] bytes = new byte[size];
        put(value, bytes, 0, size);
        return bytes;
    }

    @SuppressWarnings("unchecked")
    private T take(byte[] buffer, int at, int length, boolean modifiable, int depth) {
        try {
            Cursor in = new Cursor(buffer, at, length, modifiable);
            Object value = layout.take(in, depth);
            in.requireEnd();
            return (T) value;
        } catch (RuntimeException e) {
            if (e instanceof DeepStack.TooDeep && depth > 0) {
                return DeepStack.call(() -> take(buffer, at, length, modifiable, 0));
            }
            throw Refusals.cannotDecode(name, length, e);
        }
    }

    private int measure(T value, int depth) {
        if (value == null) {
            throw Refusals.nullValue(name);
        }
        try {
            return (int) Wire.bounded(layout.measure(value, 0, depth));
        } catch (RuntimeException e) {
            if (e instanceof DeepStack.TooDeep && depth > 0) {
                return DEEP;
            }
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
}
