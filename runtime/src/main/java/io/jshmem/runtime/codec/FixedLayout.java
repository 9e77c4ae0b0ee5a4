package io.jshmem.runtime.codec;

/** A box, or a record or a value class of primitives: their bytes in order, and nothing else. */
interface FixedLayout extends Layout {
    int bytes();

    Object get(byte[] buffer, int at);
}
