package io.jshmem.mtl.psm;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a long transfer at its target, validated. The heap goes to the library as it is. A window goes through a
 * buffer, since native code would crash on memory that its owner has unmapped.
 */
final class PieceService implements MatchedQueue.Side {
    private final LocalPe localPe;
    private final OpenRegion region;
    private final Chunk request;
    private final long initiator;
    private @Nullable MemorySegment buffer;
    private @Nullable Throwable failure;

    PieceService(LocalPe localPe, OpenRegion region, Chunk request, long initiator) {
        this.localPe = localPe;
        this.region = region;
        this.request = request;
        this.initiator = initiator;
    }

    @Override
    public long post(MatchedQueue queue) {
        boolean sending = request.operation().fetches();
        MemorySegment memory = region.pin(request.offset(), request.length());
        if (memory == null) {
            buffer = queue.buffer();
            MemorySegment staged = buffer.asSlice(0, request.length());
            if (sending) {
                serve(staged);
            }
            // The initiator is waiting for a message, but must not get what the buffer held before.
            memory = failure == null ? staged : staged.asSlice(0, 0);
        }
        return queue.start(sending, initiator, request, memory);
    }

    @Override
    public void moved(MatchedQueue queue) {
        MemorySegment used = buffer;
        if (used == null) {
            region.unpin();
        } else {
            if (!request.operation().fetches()) {
                serve(used);
            }
            queue.recycle(used);
        }
        if (failure == null) {
            localPe.served(region, request);
        }
        queue.finishServing(localPe, initiator, request.slot(), failure);
    }

    private void serve(MemorySegment staged) {
        try {
            region.serve(request.code(), request.offset(), staged, 0, staged, 0);
        } catch (RuntimeException | InternalError e) {
            failure = e;
        }
    }
}
