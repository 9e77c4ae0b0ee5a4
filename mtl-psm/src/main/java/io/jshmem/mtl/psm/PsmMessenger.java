package io.jshmem.mtl.psm;

import io.jshmem.spi.spml.Messenger;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Consumer;

/**
 * Parcels as active messages. A long one goes as several in a row, which {@link Reassembly} joins. One that cannot go at
 * once, for want of the lock, the connection or room, waits as a copy for whoever makes progress next.
 */
final class PsmMessenger implements Messenger, Listener {
    static final int MOST_BYTES = (32 << 10) + 256;

    private static final int MOST_WAITING_PER_PE = 4;

    private final Hub hub;
    private final Station station;
    private final Peers peers;
    private final int payloadBytes;
    private final AtomicIntegerArray waiting;

    PsmMessenger(Hub hub, Station station, Peers peers, int pes) {
        this.hub = hub;
        this.station = station;
        this.peers = peers;
        payloadBytes = hub.endpoint().payloadBytes();
        waiting = new AtomicIntegerArray(pes);
    }

    @Override
    public int maxBytes() {
        return Math.min(MOST_BYTES, payloadBytes * PsmConnection.WINDOW);
    }

    @Override
    public boolean trySend(int pe, MemorySegment parcel) {
        Objects.checkIndex(parcel.byteSize() - 1, maxBytes());
        Peer peer = peers.lookUp(pe);
        if (hub.tryLock()) {
            try {
                if (sendIfRoom(peer, parcel)) {
                    return true;
                }
            } finally {
                hub.unlock();
            }
        }
        if (waiting.get(pe) >= MOST_WAITING_PER_PE) {
            return false;
        }
        MemorySegment copy =
                MemorySegment.ofArray(new byte[(int) parcel.byteSize()]).copyFrom(parcel);
        waiting.incrementAndGet(pe);
        hub.retryUntilDone(() -> sendWaiting(peer, copy));
        return true;
    }

    private boolean sendWaiting(Peer peer, MemorySegment parcel) {
        String failure = peer.connection().failure();
        if (failure != null) {
            station.lose(peer.pe(), failure);
        } else if (!station.hasLeft() && !sendIfRoom(peer, parcel)) {
            return false;
        }
        waiting.decrementAndGet(peer.pe());
        return true;
    }

    /** The caller holds the hub's lock throughout, so nothing comes between the messages. */
    private boolean sendIfRoom(Peer peer, MemorySegment parcel) {
        int total = (int) parcel.byteSize();
        if (!peer.connection().hasRoomFor(Math.ceilDiv(total, payloadBytes))) {
            return false;
        }
        Operation whole = Operation.copy(Kind.PARCEL, 0, 0, total);
        for (int done = 0; done < total; done += payloadBytes) {
            int length = Math.min(payloadBytes, total - done);
            Chunk request = new Chunk(peer.station(), whole, done, length, done + length == total, 0);
            request.writeTo(hub.outgoing());
            hub.outgoing().append(parcel, done, length);
            var _ = hub.send(peer, request, this);
        }
        return true;
    }

    @Override
    public void listen(Consumer<MemorySegment> arrived) {
        station.parcels().deliverTo(arrived);
    }

    @Override
    public Station origin() {
        return station;
    }

    /** The reply only makes room. A PE that has left needs its parcels no more. */
    @Override
    public void replied(Status status, MemorySegment payload) {}
}
