package io.jshmem.runtime.codec;

/** A box, a record or a value class of primitives, or a union of such records. All its values have one size. */
public interface FixedLayout extends Layout {
    int bytes();

    @Override
    int put(Object value, byte[] buffer, int at);

    Object get(byte[] buffer, int at);

    @Override
    default long measure(Object value, long size, int depth) {
        return size + bytes();
    }

    @Override
    default Object take(Cursor in, int depth) {
        return get(in.buffer, in.skip(bytes()));
    }
}
