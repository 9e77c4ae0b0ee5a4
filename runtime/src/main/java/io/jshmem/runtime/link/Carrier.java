package io.jshmem.runtime.link;

/** The way by which one link's parcels leave. */
interface Carrier {
    /** Takes what it has room for of a parcel's bytes from {@code done} on, and returns how many are then done. */
    int push(byte[] parcel, int done, int length);

    /** Tells the peer of what was pushed. It may wait for the transport, so the caller holds no link's lock. */
    default void announce() {}
}
