package io.jshmem.runtime.codec;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The size, and then each key and value after its flag. */
record MapLayout(Layout keys, Layout values) implements Layout {
    @Override
    public long measure(Object value, long size, int depth) {
        Map<?, ?> map = (Map<?, ?>) value;
        long total = Wire.bounded(size + Wire.countBytes(map.size()) + 2L * map.size());
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (entry.getKey() != null) {
                total = keys.measure(entry.getKey(), total, depth);
            }
            if (entry.getValue() != null) {
                total = values.measure(entry.getValue(), total, depth);
            }
            total = Wire.bounded(total);
        }
        return total;
    }

    @Override
    public int put(Object value, byte[] buffer, int at) {
        Map<?, ?> map = (Map<?, ?>) value;
        int left = map.size();
        int next = Wire.putCount(buffer, at, left);
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            next = Wire.put(buffer, next, entry.getKey() != null);
            if (entry.getKey() != null) {
                next = keys.put(entry.getKey(), buffer, next);
            }
            next = Wire.put(buffer, next, entry.getValue() != null);
            if (entry.getValue() != null) {
                next = values.put(entry.getValue(), buffer, next);
            }
            left--;
        }
        if (left != 0) {
            throw Refusals.changed();
        }
        return next;
    }

    @Override
    public Object take(Cursor in, int depth) {
        int size = in.elements();
        Map<@Nullable Object, @Nullable Object> map = LinkedHashMap.newLinkedHashMap(size);
        for (int i = 0; i < size; i++) {
            map.put(in.flag() ? keys.take(in, depth) : null, in.flag() ? values.take(in, depth) : null);
        }
        if (map.size() != size) {
            throw Refusals.corrupt("a map has equal keys");
        }
        return in.modifiable ? map : Collections.unmodifiableMap(map);
    }
}
