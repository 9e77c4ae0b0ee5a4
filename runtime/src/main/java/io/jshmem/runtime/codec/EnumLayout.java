package io.jshmem.runtime.codec;

import java.util.List;

/** The ordinal, as a count. */
record EnumLayout(Class<?> type, List<?> constants) implements Layout {
    @Override
    public long measure(Object value, long size, int depth) {
        return size + Wire.countBytes(ordinal(value));
    }

    @Override
    public int put(Object value, byte[] buffer, int at) {
        return Wire.putCount(buffer, at, ordinal(value));
    }

    @Override
    public Object take(Cursor in, int depth) {
        return constants.get(in.choice("an enum's ordinal", constants.size()));
    }

    @SuppressWarnings("EnumOrdinal") // The fingerprint holds the constants' order.
    private int ordinal(Object value) {
        return ((Enum<?>) type.cast(value)).ordinal();
    }
}
