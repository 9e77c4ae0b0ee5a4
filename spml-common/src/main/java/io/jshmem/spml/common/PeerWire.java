package io.jshmem.spml.common;

import io.jshmem.spi.spml.AtomicOp;

/**
 * A {@link Driver}'s connection to one PE. The caller holds the engine's lock. If the connection breaks, the driver
 * tells {@link Engine#peerLost}, and transfers may then end without their effect, or never.
 */
public interface PeerWire {
    /** Turns the peer's {@link Pinned#remoteKey()} into what {@link Transfer#remoteKey} holds. */
    long importKey(byte[] remoteKey);

    /** No transfer is using it. */
    void releaseKey(long key);

    /** Takes on a transfer, and says whether it has ended already. If the library has no room, the driver queues it. */
    boolean start(Transfer transfer);

    /** Whether a transfer needs its local memory no more, and has what it fetched. Not asked again after true. */
    boolean hasEnded(Transfer transfer);

    /** Whether this transfer, if started now, takes effect after all that have ended, so that a fence needs no flush. */
    boolean keepsOrder(Transfer transfer);

    /** Whether a flush may end while this write is still on its way from the target's card to its memory. */
    boolean mayLandLate(Transfer write);

    /** Whether fetching with {@code op} works. If not, it is done by compare-and-swap. Needs no lock. */
    default boolean canFetch(AtomicOp op) {
        return true;
    }
}
