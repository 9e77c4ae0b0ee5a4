package io.jshmem.spml.ucx;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Registered buffers for data that UCX may not keep a pointer to. Every operation holds one until it completes, so they
 * also bound how many are under way.
 */
final class Staging implements AutoCloseable {
    static final int SMALL_BYTES = 128;
    static final int MEDIUM_BYTES = 8 << 10;
    static final int LARGE_BYTES = 256 << 10;
    static final int SHORT_PARCEL_BYTES = (2 << 10) + 256;
    static final int PARCEL_BYTES = (32 << 10) + 256;

    /** Before each buffer, for the header of a {@link ShortWrite}. It also keeps buffers on cache lines. */
    private static final int HEADROOM = 64;

    private final UcxContext context;
    private final Worker worker;

    @SuppressWarnings("MustBeClosedChecker") // close() does.
    private final Arena arena = Arena.ofShared();

    private final Pool small = new Pool(SMALL_BYTES, 2048);
    private final Pool medium = new Pool(MEDIUM_BYTES, 128);
    private final Pool large = new Pool(LARGE_BYTES, 16);
    private final Pool shortParcels = new Pool(SHORT_PARCEL_BYTES, 64);
    private final Pool parcels = new Pool(PARCEL_BYTES, 8);

    /** Memory that one operation has to itself. */
    record Buffer(MemorySegment memory, long handle, Pool pool) implements Operation.Loan {
        @Override
        public void giveBack() {
            pool.add(this);
        }
    }

    Staging(UcxContext context, Worker worker) {
        this.context = context;
        this.worker = worker;
    }

    /** A buffer of at least {@code bytes}, up to {@link #LARGE_BYTES}. It waits for one, so hold no lock. */
    Buffer take(long bytes) {
        Pool pool = bytes <= SMALL_BYTES ? small : bytes <= MEDIUM_BYTES ? medium : large;
        Buffer buffer = pool.poll();
        while (buffer == null) {
            worker.await(pool::hasSpare, "earlier operations over UCX to complete");
            buffer = pool.poll();
        }
        return buffer;
    }

    /** These buffers grow in number, so that a PE that is slow to receive holds up no parcels to others. */
    Buffer copyOfParcel(MemorySegment parcel) {
        Buffer buffer = (parcel.byteSize() <= SHORT_PARCEL_BYTES ? shortParcels : parcels).takeOrGrow();
        try {
            MemorySegment.copy(parcel, 0, buffer.memory(), 0, parcel.byteSize());
            return buffer;
        } catch (RuntimeException | InternalError e) {
            buffer.giveBack();
            throw e;
        }
    }

    /** The worker has stopped by now. */
    @Override
    public synchronized void close() {
        if (arena.scope().isAlive()) {
            List.of(small, medium, large, shortParcels, parcels).forEach(Pool::close);
            arena.close();
        }
    }

    /** Buffers of one size, made at first use. The last one given back is taken first, as it is still in the cache. */
    final class Pool {
        private final int bytes;
        private final int count;
        private final ArrayDeque<Buffer> spare = new ArrayDeque<>();
        private final List<UcxContext.Mapping> mappings = new ArrayList<>();

        private Pool(int bytes, int count) {
            this.bytes = bytes;
            this.count = count;
        }

        private synchronized @Nullable Buffer poll() {
            if (mappings.isEmpty()) {
                grow();
            }
            return spare.pollLast();
        }

        private synchronized Buffer takeOrGrow() {
            if (spare.isEmpty()) {
                grow();
            }
            return spare.removeLast();
        }

        private void grow() {
            worker.requireRunning();
            MemorySegment all = arena.allocate((long) (HEADROOM + bytes) * count, HEADROOM);
            UcxContext.Mapping mapping = context.register(all, true, false);
            mappings.add(mapping);
            for (long at = HEADROOM; at < all.byteSize(); at += HEADROOM + bytes) {
                spare.add(new Buffer(all.asSlice(at, bytes), mapping.handle(), this));
            }
        }

        private synchronized void add(Buffer buffer) {
            spare.add(buffer);
        }

        private synchronized boolean hasSpare() {
            return !spare.isEmpty();
        }

        private synchronized void close() {
            mappings.forEach(UcxContext.Mapping::close);
        }
    }
}
