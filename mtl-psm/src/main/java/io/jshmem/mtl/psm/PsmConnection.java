package io.jshmem.mtl.psm;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one process. PSM2 keeps messages in order and each request gets one reply, so the requests in
 * flight are a queue, and one count says how far they are complete.
 *
 * <p>The queue is short because PSM2 spins, beyond rescue, on a dead peer whose queue is full. Over shared memory that
 * takes 256 messages. Callers hold the shared endpoint's lock, but to ask whether it is open, has failed or has answered.
 */
final class PsmConnection {
    /** A power of two. */
    static final int WINDOW = 32;

    private final long endpointId;
    private final @Nullable ReplyListener[] inFlight = new ReplyListener[WINDOW];
    private long sent;
    private final AtomicLong answered = new AtomicLong();

    private long address;
    private volatile boolean open;
    private volatile @Nullable String failure;

    PsmConnection(long endpointId) {
        this.endpointId = endpointId;
    }

    /** For a PE's requests to itself, which need no message. */
    static PsmConnection toSelf() {
        PsmConnection connection = new PsmConnection(0);
        connection.opened(0);
        return connection;
    }

    long endpointId() {
        return endpointId;
    }

    void opened(long peerAddress) {
        address = peerAddress;
        open = true;
    }

    /** It will never open. The reason completes "PE 3 failed: ...". */
    void failed(String reason) {
        failure = reason;
    }

    boolean isOpen() {
        return open;
    }

    @Nullable
    String failure() {
        return failure;
    }

    long address() {
        return address;
    }

    boolean hasRoom() {
        return hasRoomFor(1);
    }

    boolean hasRoomFor(int requests) {
        return open && repliesDue() + requests <= WINDOW;
    }

    long repliesDue() {
        return sent - answered.getPlain();
    }

    /** Returns the request's ticket. */
    long expect(ReplyListener listener) {
        inFlight[(int) sent & (WINDOW - 1)] = listener;
        return ++sent;
    }

    /** Hands a reply to the oldest request, and returns whose that was. */
    LocalPe answer(Status status, MemorySegment payload) {
        long count = answered.getPlain();
        ReplyListener listener = Objects.requireNonNull(inFlight[(int) count & (WINDOW - 1)]);
        inFlight[(int) count & (WINDOW - 1)] = null;
        listener.replied(status, payload);
        answered.setRelease(count + 1);
        return listener.origin();
    }

    boolean hasAnswered(long ticket) {
        return answered.get() >= ticket;
    }
}
