package io.jshmem.mtl.psm;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one process. PSM2 keeps messages in order and each request gets one reply, so the requests in
 * flight are a queue, and one count says how far they are complete.
 *
 * <p>The queue is short because PSM2 spins, beyond rescue, on a dead peer whose queue is full. Over shared memory that
 * takes 256 messages. Callers hold the hub's lock, but for {@link #hasAnswered}.
 */
final class Link {
    static final int WINDOW = 32;

    private final long address;
    private final @Nullable Listener[] inFlight = new Listener[WINDOW];
    private long sent;
    private volatile long answered;

    Link(long address) {
        this.address = address;
    }

    long address() {
        return address;
    }

    boolean hasRoom() {
        return sent - answered < WINDOW;
    }

    /** Returns the request's ticket. */
    long expect(Listener listener) {
        inFlight[(int) (sent % WINDOW)] = listener;
        return ++sent;
    }

    /** Hands a reply to the oldest request, and returns whose that was. */
    Station answer(Status status, MemorySegment payload) {
        long count = answered;
        Listener listener = Objects.requireNonNull(inFlight[(int) (count % WINDOW)]);
        inFlight[(int) (count % WINDOW)] = null;
        listener.replied(status, payload);
        answered = count + 1;
        return listener.origin();
    }

    boolean hasAnswered(long ticket) {
        return answered >= ticket;
    }
}
