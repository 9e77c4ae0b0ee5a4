package io.jshmem.mtl.psm;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The pieces of long transfers, at both ends. Handlers may not call the matched queue, so they leave their work here.
 * Callers hold the shared endpoint's lock, but for {@link #recycle}.
 *
 * <pre>
 * initiator                        target
 *    LONG                     ---&gt;   validates
 *                             &lt;---   REPLY
 *    send or receive          &lt;==&gt;   receive or send
 *                             &lt;---   PIECE_DONE
 * </pre>
 */
final class MatchedQueue {
    /** Small enough for a buffer to stay in the second-level cache. */
    static final int PIECE_BYTES = 256 << 10;

    private static final int SLOTS = 32;
    private static final int SERVED_AT_ONCE = 8;

    /** One end of a piece. */
    interface Side {
        /** Starts the send or receive, and returns the library's request. */
        long post(MatchedQueue queue);

        /** The library has let go of the memory. */
        void moved(MatchedQueue queue);
    }

    private final SharedEndpoint shared;
    private final Endpoint endpoint;
    private final @Nullable Piece[] slots = new Piece[SLOTS];
    private final Queue<Piece> granted = new ArrayDeque<>();
    private final Queue<PieceService> admitted = new ArrayDeque<>();
    private final Map<Long, Side> posted = new HashMap<>();
    private final BlockingQueue<MemorySegment> spare = new ArrayBlockingQueue<>(2 * SERVED_AT_ONCE);
    private int serving;

    MatchedQueue(SharedEndpoint shared, Endpoint endpoint) {
        this.shared = shared;
        this.endpoint = endpoint;
    }

    /** A slot for a new piece, or -1. */
    int freeSlot() {
        return Arrays.asList(slots).indexOf(null);
    }

    void occupy(int slot, Piece piece) {
        slots[slot] = piece;
    }

    Piece piece(int slot) {
        return Objects.requireNonNull(slots[slot]);
    }

    void release(int slot) {
        shared.wakeLater(piece(slot).origin());
        slots[slot] = null;
    }

    void postLater(Piece piece) {
        granted.add(piece);
    }

    void serveLater(PieceService service) {
        admitted.add(service);
    }

    /** Says whether there was anything to do. */
    boolean advance() {
        if (posted.isEmpty() && admitted.isEmpty() && granted.isEmpty()) {
            return false;
        }
        boolean worked = false;
        for (Side side = nextToPost(); side != null; side = nextToPost()) {
            posted.put(side.post(this), side);
            worked = true;
        }
        for (long request; !posted.isEmpty() && (request = endpoint.nextFinished()) != 0; ) {
            Objects.requireNonNull(posted.remove(request)).moved(this);
            worked = true;
        }
        return worked;
    }

    private @Nullable Side nextToPost() {
        if (serving < SERVED_AT_ONCE && !admitted.isEmpty()) {
            serving++;
            return admitted.remove();
        }
        return granted.poll();
    }

    long start(boolean sending, long peer, Chunk request, MemorySegment memory) {
        // Two processes may use the same slot towards each other, one to write and one to read.
        int match = 2 * request.slot() + (request.operation().fetches() ? 1 : 0);
        return sending ? endpoint.startSend(peer, match, memory) : endpoint.startReceive(peer, match, memory);
    }

    /** Tells a piece's initiator how it went here. */
    void finishServing(LocalPe localPe, long initiator, int slot, @Nullable Throwable failure) {
        serving--;
        Frame frame = shared.outgoing();
        if (failure == null) {
            frame.start(Chunk.answer(Kind.PIECE_DONE, Status.OK, slot));
        } else {
            var _ = localPe.refuse(failure, Kind.PIECE_DONE, slot, frame);
        }
        shared.wakeLater(localPe);
        endpoint.request(initiator, frame, Abi.AM_FLAG_NOREPLY);
    }

    /** A buffer for one piece. If it is not recycled, the collector frees it once no side holds it. */
    MemorySegment buffer() {
        MemorySegment buffer = spare.poll();
        return buffer != null ? buffer : Arena.ofAuto().allocate(PIECE_BYTES, 4096);
    }

    void recycle(MemorySegment buffer) {
        var _ = spare.offer(buffer);
    }
}
