package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.spml.Messenger;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Consumer;

/**
 * Parcels as active messages. A long one goes as several in a row, which {@link Reassembly} joins. One that cannot go at
 * once, for want of the lock, the connection or room, waits as a copy for whoever makes progress next.
 */
final class PsmMessenger implements Messenger, ReplyListener {
    static final int MOST_BYTES = (32 << 10) + 256;

    private static final int MOST_WAITING_PER_PE = 4;
    private static final byte[] NO_HEAD = {};

    private final SharedEndpoint shared;
    private final LocalPe localPe;
    private final Peers peers;
    private final int payloadBytes;
    private final AtomicIntegerArray waiting;

    PsmMessenger(SharedEndpoint shared, LocalPe localPe, Peers peers, int pes) {
        this.shared = shared;
        this.localPe = localPe;
        this.peers = peers;
        payloadBytes = shared.endpoint().payloadBytes();
        waiting = new AtomicIntegerArray(pes);
    }

    @Override
    public int maxBytes() {
        return Math.min(MOST_BYTES, payloadBytes * PsmConnection.WINDOW);
    }

    @Override
    public boolean trySend(int pe, MemorySegment parcel) {
        return trySend(pe, NO_HEAD, 0, parcel, 0, Math.toIntExact(parcel.byteSize()));
    }

    @Override
    public boolean trySend(int pe, byte[] head, int headLength, MemorySegment body, long offset, int bodyLength) {
        Objects.checkIndex(headLength + bodyLength - 1, maxBytes());
        Peer peer = peers.lookUp(pe);
        if (shared.tryLock()) {
            try {
                if (sendIfRoom(peer, head, headLength, body, offset, bodyLength)) {
                    return true;
                }
            } finally {
                shared.unlock();
            }
        }
        if (waiting.get(pe) >= MOST_WAITING_PER_PE) {
            return false;
        }
        byte[] copy = Arrays.copyOf(head, headLength + bodyLength);
        MemorySegment.copy(body, JAVA_BYTE, offset, MemorySegment.ofArray(copy), JAVA_BYTE, headLength, bodyLength);
        waiting.incrementAndGet(pe);
        shared.retryUntilDone(() -> sendWaiting(peer, copy));
        return true;
    }

    private boolean sendWaiting(Peer peer, byte[] parcel) {
        String failure = peer.connection().failure();
        if (failure != null) {
            localPe.lose(peer.pe(), failure);
        } else if (!localPe.hasLeft() && !sendIfRoom(peer, parcel, parcel.length, MemorySegment.NULL, 0, 0)) {
            return false;
        }
        waiting.decrementAndGet(peer.pe());
        return true;
    }

    /** The caller holds the shared endpoint's lock throughout, so nothing comes between the messages. */
    private boolean sendIfRoom(
            Peer peer, byte[] head, int headLength, MemorySegment body, long offset, int bodyLength) {
        int total = headLength + bodyLength;
        if (!peer.connection().hasRoomFor(Math.ceilDiv(total, payloadBytes))) {
            return false;
        }
        Operation whole = Operation.put(0, 0, total);
        for (int done = 0; done < total; done += payloadBytes) {
            int length = Math.min(payloadBytes, total - done);
            Chunk request = new Chunk(Kind.PARCEL, peer.localPe(), whole, done, length, done + length == total, 0);
            request.writeTo(shared.outgoing());
            int fromHead = Math.clamp(headLength - done, 0, length);
            shared.outgoing().append(head, Math.min(done, headLength), fromHead);
            shared.outgoing().append(body, offset + Math.max(done - headLength, 0), length - fromHead);
            var _ = shared.send(peer, request, this);
        }
        return true;
    }

    @Override
    public void listen(Consumer<MemorySegment> arrived) {
        listenInPlace((buffer, offset, length) -> arrived.accept(buffer.asSlice(offset, length)));
    }

    @Override
    public void listenInPlace(Receiver receiver) {
        localPe.parcels().deliverTo(receiver);
    }

    @Override
    public LocalPe origin() {
        return localPe;
    }

    /** The reply only makes room. A PE that has left needs its parcels no more. */
    @Override
    public void replied(Status status, MemorySegment payload) {}
}
