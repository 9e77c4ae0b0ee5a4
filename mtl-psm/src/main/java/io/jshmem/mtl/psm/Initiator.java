package io.jshmem.mtl.psm;

import io.jshmem.spi.Waiter;
import io.jshmem.spml.common.LocalMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Cuts a PE's operations into messages and sends them. Any thread may call it, without the hub's lock. */
final class Initiator {
    /** How many pieces of one long transfer are under way. */
    private static final int PIPELINE = 4;

    /** How many replies are gathered before a confined destination's own thread copies them out. */
    private static final int RELAYED_REPLIES = 16;

    private final Hub hub;
    private final Station station;
    private final Waiter waiter;
    private final int payloadBytes;
    private final long longMin;

    Initiator(Hub hub, Station station, Waiter waiter, long longMin) {
        this.hub = hub;
        this.station = station;
        this.waiter = waiter;
        this.longMin = longMin;
        payloadBytes = hub.endpoint().payloadBytes();
    }

    Station station() {
        return station;
    }

    boolean fitsOneMessage(long byteSize) {
        return byteSize <= payloadBytes;
    }

    boolean isLong(Peer peer, long byteSize) {
        return byteSize >= longMin && !peer.isSelf();
    }

    /** Sends a write that has no completion entry: the backlog counts it. */
    void inject(Backlog backlog, Operation operation, MemorySegment source) {
        send(
                backlog.peer(),
                new Request(backlog.peer().station(), operation, 0, (int) source.byteSize(), true, 0),
                source,
                null,
                backlog,
                backlog);
    }

    /** Sends the end of a write whose data has arrived already. */
    void sendEnd(Backlog backlog, Operation operation, Completion completion) {
        completion.expect(1);
        Request end = new Request(backlog.peer().station(), operation, operation.byteSize(), 0, true, 0);
        send(backlog.peer(), end, null, null, completion, backlog);
    }

    /**
     * Sends an operation in chunks. With a backlog it returns as soon as the inputs are read, and {@code results} must
     * be {@linkplain LocalMemory#isShared shared}; without, it waits.
     */
    void sendChunks(
            Peer peer,
            Operation operation,
            @Nullable MemorySegment values,
            @Nullable MemorySegment expected,
            @Nullable MemorySegment results,
            Completion completion,
            @Nullable Backlog backlog) {
        long total = operation.byteSize();
        int chunk = expected == null ? payloadBytes : payloadBytes / 2;
        completion.expect(total <= chunk ? 1 : Math.ceilDiv(total, chunk));
        MemorySegment relay = null;
        if (results != null) {
            relay = LocalMemory.isShared(results)
                    ? null
                    : MemorySegment.ofArray(new byte[(int) Math.min(total, (long) RELAYED_REPLIES * chunk)]);
            completion.fill(relay != null ? relay : results);
        }
        long done = 0;
        long relayed = 0;
        long ticket;
        do {
            int length = (int) Math.min(chunk, total - done);
            Request request = new Request(peer.station(), operation, done, length, done + length == total, 0);
            ticket = send(peer, request, values, expected, completion, backlog);
            done += length;
            if (results != null && relay != null && (request.last() || done - relayed == relay.byteSize())) {
                await(peer, ticket);
                completion.throwIfFailed();
                MemorySegment.copy(relay, 0, results, relayed, done - relayed);
                completion.fill(relay);
                relayed = done;
            }
        } while (done < total);
        if (backlog == null) {
            await(peer, ticket);
            completion.throwIfFailed();
        }
    }

    private long send(
            Peer peer,
            Request request,
            @Nullable MemorySegment values,
            @Nullable MemorySegment expected,
            Listener listener,
            @Nullable Backlog backlog) {
        if (!tryEnter(peer.link())) {
            waiter.until(() -> tryEnter(peer.link()), peer.awaited());
        }
        try {
            Frame frame = hub.outgoing();
            request.writeTo(frame);
            if (values != null) {
                frame.append(values, request.done(), request.length());
            }
            if (expected != null) {
                frame.append(expected, request.done(), request.length());
            }
            long ticket = hub.send(peer, request, listener);
            if (backlog != null) {
                backlog.extendTo(ticket);
            }
            return ticket;
        } finally {
            hub.unlock();
        }
    }

    /** Takes the hub's lock, if the link has room. */
    private boolean tryEnter(Link link) {
        if (!hub.tryLock()) {
            return false;
        }
        if (!link.hasRoom()) {
            hub.unlock();
            return false;
        }
        return true;
    }

    private boolean tryEnterWithSlot(Link link) {
        if (!tryEnter(link)) {
            return false;
        }
        if (hub.matched().freeSlot() < 0) {
            hub.unlock();
            return false;
        }
        return true;
    }

    void await(Peer peer, long ticket) {
        Link link = peer.link();
        // The answer mostly comes sooner than the wait loop would start.
        if (!link.hasAnswered(ticket) && !(hub.progress(true) && link.hasAnswered(ticket))) {
            waiter.until(() -> link.hasAnswered(ticket), peer.awaited());
        }
    }

    /**
     * Moves a long operation's data, and waits until it has arrived: later messages would overtake the matched queue.
     * With a signal the operation has yet to {@linkplain #sendEnd end}.
     */
    void transfer(Peer peer, Operation operation, MemorySegment local) {
        Queue<Piece> underWay = new ArrayDeque<>(PIPELINE);
        long total = operation.byteSize();
        for (long done = 0; done < total; done += MatchedQueue.PIECE_BYTES) {
            if (underWay.size() == PIPELINE) {
                collect(peer, underWay.remove());
            }
            underWay.add(sendPiece(peer, operation, done, local));
        }
        while (!underWay.isEmpty()) {
            collect(peer, underWay.remove());
        }
    }

    private Piece sendPiece(Peer peer, Operation operation, long done, MemorySegment local) {
        int length = (int) Math.min(MatchedQueue.PIECE_BYTES, operation.byteSize() - done);
        boolean last = done + length == operation.byteSize() && operation.signal() == null;
        waiter.until(() -> tryEnterWithSlot(peer.link()), peer.awaited());
        try {
            MatchedQueue queue = hub.matched();
            Request request = new Request(peer.station(), operation, done, length, last, queue.freeSlot());
            Piece piece = new Piece(queue, station, peer, request, local.asSlice(done, length));
            queue.occupy(request.slot(), piece);
            request.writeTo(hub.outgoing());
            var _ = hub.send(peer, request, piece);
            return piece;
        } finally {
            hub.unlock();
        }
    }

    private void collect(Peer peer, Piece piece) {
        waiter.until(piece::isFinished, peer.awaited());
        piece.collect();
    }
}
