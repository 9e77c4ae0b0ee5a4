package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A piece of a long transfer at its initiator. Once it is sent it finishes by itself, even if its caller gives up. */
final class Piece implements ReplyListener, MatchedQueue.Side {
    private final MatchedQueue queue;
    private final LocalPe origin;
    private final Peer peer;
    private final Chunk request;
    private final MemorySegment local;
    private final @Nullable OpenRegion pinned;
    private final @Nullable MemorySegment buffer;
    private int endsLeft = 2;
    private @Nullable Supplier<RuntimeException> failure;
    private volatile boolean finished;

    /** Called under the shared endpoint's lock, by a thread that may use {@code local}. */
    Piece(MatchedQueue queue, LocalPe origin, Peer peer, Chunk request, MemorySegment local) {
        this.queue = queue;
        this.origin = origin;
        this.peer = peer;
        this.request = request;
        this.local = local;
        // A closed or foreign arena must throw, which the copy through a buffer does.
        boolean usable = local.scope().isAlive() && local.isAccessibleBy(Thread.currentThread());
        pinned = usable ? origin.pinAround(local) : null;
        buffer = pinned == null ? queue.buffer() : null;
        if (buffer != null && !fetches()) {
            MemorySegment.copy(local, JAVA_BYTE, 0, buffer, JAVA_BYTE, 0, local.byteSize());
        }
    }

    private boolean fetches() {
        return request.operation().fetches();
    }

    @Override
    public LocalPe origin() {
        return origin;
    }

    @Override
    public void replied(Status status, MemorySegment payload) {
        if (status == Status.OK) {
            queue.postLater(this);
        } else {
            failure = status.failure(peer.pe(), payload);
            finish();
        }
    }

    @Override
    public long post(MatchedQueue matched) {
        MemorySegment memory = buffer != null ? buffer.asSlice(0, request.length()) : local;
        return matched.start(!fetches(), peer.connection().address(), request, memory);
    }

    @Override
    public void moved(MatchedQueue matched) {
        oneEndIsDone();
    }

    void targetDone(Status status, MemorySegment payload) {
        if (status != Status.OK) {
            failure = status.failure(peer.pe(), payload);
        }
        oneEndIsDone();
    }

    private void oneEndIsDone() {
        if (--endsLeft == 0) {
            finish();
        }
    }

    private void finish() {
        if (pinned != null) {
            pinned.unpin();
        }
        if (failure == null) {
            origin.counters().add(Counters.Name.LONG_BYTES, request.length());
        }
        if (failure == null && request.last()) {
            origin.counters().add(Counters.Name.COMPLETIONS, 1);
            origin.counters().add(fetches() ? Counters.Name.READS : Counters.Name.WRITES, 1);
        }
        queue.release(request.slot());
        finished = true;
    }

    boolean isFinished() {
        return finished;
    }

    /** Called once it is finished, by a thread that may use the local memory. */
    void collect() {
        if (failure != null) {
            throw failure.get();
        }
        if (buffer != null) {
            if (fetches()) {
                MemorySegment.copy(buffer, JAVA_BYTE, 0, local, JAVA_BYTE, 0, request.length());
            }
            queue.recycle(buffer);
        }
    }
}
