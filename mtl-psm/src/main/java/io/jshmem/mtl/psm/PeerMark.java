package io.jshmem.mtl.psm;

import java.lang.foreign.MemorySegment;

/** How far one channel's operations to one peer reach in their connection's queue. It also counts their injected writes. */
final class PeerMark implements Listener {
    private final PsmChannel channel;
    private final Station origin;
    private final Peer peer;

    /** Changes under the hub's lock, so it only rises. */
    private volatile long lastTicket;

    PeerMark(PsmChannel channel, Station origin, Peer peer) {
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
    public Station origin() {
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
