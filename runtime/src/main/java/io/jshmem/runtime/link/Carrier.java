package io.jshmem.runtime.link;

/** The way by which one link's parcels leave. */
interface Carrier {
    /** The best length for the pieces of a message of so many bytes: a multiple of 64. */
    int pieceBytes(long messageBytes);

    /** Writes a whole parcel, or nothing if there is no room. The caller holds the link's lock. */
    boolean offer(long port, long stamp, long info, Buffer body, long at, int length);

    /**
     * Tells the peer of what was written. It may wait for the transport, so the caller holds no lock.
     *
     * @param urgent whether the peer must read it even while its program computes
     */
    default void announce(boolean urgent) {}
}
