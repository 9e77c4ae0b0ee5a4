package io.jshmem.runtime.codec;

import org.jspecify.annotations.Nullable;

/**
 * The encoding of one type, which tells its own end. A value is measured first, which finds all that can be wrong with
 * it, and then put where it is known to fit.
 *
 * <p>A component or an element may be null, so a flag goes before it. Collections handle that flag in their own loops:
 * each call less for a level of nesting lets a deep value fit a thread's stack.
 */
interface Layout {
    /** Adds the value's bytes to {@code size}. The depth counts the records around it. */
    long measure(Object value, long size, int depth);

    /** Returns the position after the value. */
    int put(Object value, byte[] buffer, int at);

    Object take(Cursor in, int depth);

    default long measureOrNull(@Nullable Object value, long size, int depth) {
        return value == null ? size + 1 : measure(value, size + 1, depth);
    }

    default int putOrNull(@Nullable Object value, byte[] buffer, int at) {
        int next = Wire.put(buffer, at, value != null);
        return value == null ? next : put(value, buffer, next);
    }

    default @Nullable Object takeOrNull(Cursor in, int depth) {
        return in.flag() ? take(in, depth) : null;
    }
}
