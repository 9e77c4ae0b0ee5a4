package io.jshmem.mtl.psm;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a long transfer at its target, validated. The heap goes to the library as it is. A window goes through a
 * buffer, since native code would crash on memory that its owner has unmapped.
 */
final class PieceService implements MatchedQueue.Leg {
    private final Station station;
    private final OpenRegion region;
    private final Chunk request;
    private final long initiator;
    private @Nullable MemorySegment buffer;
    private @Nullable Throwable failure;

    PieceService(Station station, OpenRegion region, Chunk request, long initiator) {
        this.station = station;
        this.region = region;
        this.request = request;
        this.initiator = initiator;
    }

    @Override
    public long post(MatchedQueue queue) {
        boolean sending = request.operation().kind().fetches();
        MemorySegment memory = region.pin(request.offset(), request.length());
        if (memory == null) {
            buffer = queue.buffer();
            MemorySegment staged = buffer.asSlice(0, request.length());
            if (sending) {
                attempt(() -> region.read(request.offset(), staged));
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
            if (!request.operation().kind().fetches()) {
                attempt(() -> region.write(request.offset(), used.asSlice(0, request.length())));
            }
            queue.recycle(used);
        }
        if (failure == null) {
            station.served(region, request);
        }
        queue.finishServing(station, initiator, request.slot(), failure);
    }

    private void attempt(Runnable access) {
        try {
            access.run();
        } catch (RuntimeException | InternalError e) {
            failure = e;
        }
    }
}
