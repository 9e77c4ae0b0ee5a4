package io.jshmem.runtime.codec;

/** A box, or a record of primitives: their bytes in order, and nothing else. */
interface FixedLayout extends Layout {
    int bytes();

    Object get(byte[] buffer, int at);
}
