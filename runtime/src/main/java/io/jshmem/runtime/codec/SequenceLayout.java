package io.jshmem.runtime.codec;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A list, a set or an array of references, as {@code type} says: the size, and then each element after its flag. */
record SequenceLayout(Class<?> type, Layout element) implements Layout {
    @Override
    public long measure(Object value, long size, int depth) {
        Collection<?> elements = elementsOf(value);
        long total = Wire.bounded(size + Wire.countBytes(elements.size()) + elements.size());
        for (Object each : elements) {
            if (each != null) {
                total = Wire.bounded(element.measure(each, total, depth));
            }
        }
        return total;
    }

    @Override
    public int put(Object value, byte[] buffer, int at) {
        Collection<?> elements = elementsOf(value);
        int left = elements.size();
        int next = Wire.putCount(buffer, at, left);
        for (Object each : elements) {
            next = Wire.put(buffer, next, each != null);
            if (each != null) {
                next = element.put(each, buffer, next);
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
        @Nullable
        Object[] elements =
                (Object[]) Array.newInstance(type.isArray() ? type.componentType() : Object.class, in.elements());
        for (int i = 0; i < elements.length; i++) {
            if (in.flag()) {
                elements[i] = element.take(in, depth);
            }
        }
        return type.isArray() ? elements : collectionOf(Arrays.asList(elements), in.modifiable);
    }

    private Collection<?> elementsOf(Object value) {
        return type.cast(value) instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) value;
    }

    private Collection<?> collectionOf(List<?> elements, boolean modifiable) {
        if (type == List.class) {
            return modifiable ? new ArrayList<>(elements) : Collections.unmodifiableList(elements);
        }
        Set<?> set = new LinkedHashSet<>(elements);
        if (set.size() != elements.size()) {
            throw Refusals.corrupt("a set has equal elements");
        }
        return modifiable ? set : Collections.unmodifiableSet(set);
    }
}
