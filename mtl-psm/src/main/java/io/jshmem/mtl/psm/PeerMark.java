package io.jshmem.mtl.psm;

import java.lang.foreign.MemorySegment;

/** How far one channel's operations to one peer reach in their connection's queue. It also counts their injected writes. */
final class PeerMark implements ReplyListener {
    private final PsmChannel channel;
    private final LocalPe origin;
    private final Peer peer;

    /** Changes under the shared endpoint's lock, so it only rises. */
    private volatile long lastTicket;

    PeerMark(PsmChannel channel, LocalPe origin, Peer peer) {
        this.channel = channel;
        this.origin = origin;
        this.peer = peer;
    }

    Peer peer() {
        return peer;
    }

    long lastTicket() {
        return lastTicket;
    }

    void extendTo(long ticket) {
        lastTicket = ticket;
    }

    @Override
    public LocalPe origin() {
        return origin;
    }

    @Override
    public void replied(Status status, MemorySegment payload) {
        if (status == Status.OK) {
            origin.counters().add(Counters.Name.WRITES, 1);
        } else {
            channel.failLater(status.failure(peer.pe(), payload));
        }
    }
}
