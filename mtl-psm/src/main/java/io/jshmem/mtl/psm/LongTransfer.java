package io.jshmem.mtl.psm;

import io.jshmem.spi.ComponentException;
import io.jshmem.spml.common.LocalMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A put or get that goes through the matched queues, a few pieces at a time. Whoever holds the shared endpoint's lock may {@link
 * #advance} it, if that thread can reach the local memory.
 *
 * <p>Pieces may land in any order. So unless there is just one, an empty message follows them all, and only that has
 * the end-of-message mark and the signal.
 */
final class LongTransfer {
    private static final int PIPELINE = 4;

    private final SharedEndpoint shared;
    private final LocalPe localPe;
    private final Peer peer;
    private final Operation operation;
    private final MemorySegment local;
    private final Consumer<Supplier<RuntimeException>> onFailure;
    private final Queue<Piece> underWay = new ArrayDeque<>(PIPELINE);
    private final boolean needsEnd;
    private long sent;
    private long endTicket;
    private boolean failed;
    private volatile boolean finished;

    /** {@code operation} is a put or a get. */
    LongTransfer(
            SharedEndpoint shared,
            LocalPe localPe,
            Peer peer,
            Operation operation,
            MemorySegment local,
            Consumer<Supplier<RuntimeException>> onFailure) {
        this.shared = shared;
        this.localPe = localPe;
        this.peer = peer;
        this.operation = operation;
        this.local = local;
        this.onFailure = onFailure;
        needsEnd = operation.signal() != null || operation.byteSize() > MatchedQueue.PIECE_BYTES;
    }

    Peer peer() {
        return peer;
    }

    /** Needs no lock. */
    boolean isFinished() {
        return finished;
    }

    /** Does what it can without waiting, and says whether it has finished. */
    boolean advance() {
        while (!underWay.isEmpty() && underWay.element().isFinished()) {
            attempt(underWay.remove()::collect);
        }
        failed |= localPe.hasLeft();
        while (!failed && sent < operation.byteSize() && hasRoomForPiece()) {
            attempt(this::sendPiece);
        }
        if (!finished && underWay.isEmpty() && (failed || (sent == operation.byteSize() && hasEnded()))) {
            finished = true;
            shared.wakeLater(localPe);
        }
        return finished;
    }

    private boolean hasRoomForPiece() {
        return underWay.size() < PIPELINE
                && peer.connection().hasRoom()
                && shared.matched().freeSlot() >= 0;
    }

    private void sendPiece() {
        int length = (int) Math.min(MatchedQueue.PIECE_BYTES, operation.byteSize() - sent);
        MatchedQueue queue = shared.matched();

        Chunk request = new Chunk(Kind.LONG, peer.localPe(), operation, sent, length, !needsEnd, queue.freeSlot());
        Piece piece = new Piece(queue, localPe, peer, request, local.asSlice(sent, length));
        queue.occupy(request.slot(), piece);
        request.writeTo(shared.outgoing());
        var _ = shared.send(peer, request, piece);
        underWay.add(piece);
        sent += length;
    }

    private boolean hasEnded() {
        if (needsEnd && endTicket == 0 && peer.connection().hasRoom()) {
            Completion completion = new Completion(localPe, peer.pe(), operation, onFailure, null);
            completion.expect(1);
            Chunk end = new Chunk(Kind.SHORT, peer.localPe(), operation, operation.byteSize(), 0, true, 0);
            end.writeTo(shared.outgoing());
            endTicket = shared.send(peer, end, completion);
        }
        return !needsEnd || (endTicket != 0 && peer.connection().hasAnswered(endTicket));
    }

    /** The program may have closed the local memory's arena, or cut its file short. */
    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (ComponentException e) {
            fail(e);
        } catch (RuntimeException | InternalError e) {
            fail(operation.fetches() ? LocalMemory.cannotStore(e) : LocalMemory.cannotLoad(e));
        }
    }

    private void fail(RuntimeException cause) {
        if (!failed) {
            failed = true;
            onFailure.accept(() -> cause);
        }
    }
}
