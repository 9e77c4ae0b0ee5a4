package io.jshmem.runtime.codec;

import java.util.List;

/** The number of the value's record or enum among the permitted ones, and then the value. */
record SealedLayout(List<Class<?>> types, List<Layout> layouts) implements Layout {
    @Override
    public long measure(Object value, long size, int depth) {
        int choice = choiceOf(value);
        return layouts.get(choice).measure(value, size + Wire.countBytes(choice), depth);
    }

    @Override
    public int put(Object value, byte[] buffer, int at) {
        int choice = choiceOf(value);
        return layouts.get(choice).put(value, buffer, Wire.putCount(buffer, at, choice));
    }

    @Override
    public Object take(Cursor in, int depth) {
        return layouts.get(in.choice("a subtype's number", layouts.size())).take(in, depth);
    }

    private int choiceOf(Object value) {
        for (int i = 0; i < types.size(); i++) {
            if (types.get(i).isInstance(value)) {
                return i;
            }
        }
        throw new ClassCastException(value.getClass().getName() + " is none of " + types);
    }
}
