package io.jshmem.runtime.codec;

import java.util.Optional;

/** A flag, and then the content if there is one. */
record OptionalLayout(Layout content) implements Layout {
    @Override
    public long measure(Object value, long size, int depth) {
        return content.measureOrNull(((Optional<?>) value).orElse(null), size, depth);
    }

    @Override
    public int put(Object value, byte[] buffer, int at) {
        return content.putOrNull(((Optional<?>) value).orElse(null), buffer, at);
    }

    @Override
    public Object take(Cursor in, int depth) {
        return Optional.ofNullable(content.takeOrNull(in, depth));
    }
}
