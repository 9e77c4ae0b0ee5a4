package io.jshmem.spml.common;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Registered buffers for data that a library may not keep a pointer to. Every transfer holds one until it ends, so they
 * also bound how many are under way. The engine's lock guards them.
 */
public final class Staging {
    /** The most that is always copied, and that a driver may send as a message of its own. */
    public static final int MEDIUM_BYTES = 8 << 10;

    /** A messenger's limit. */
    public static final int PARCEL_BYTES = (32 << 10) + 256;

    /** Free bytes before each buffer, for a driver's header. They also keep buffers on cache lines. */
    public static final int HEADROOM = 64;

    static final int LARGE_BYTES = 256 << 10;

    private final Engine engine;

    @SuppressWarnings("MustBeClosedChecker") // close() does.
    private final Arena arena = Arena.ofShared();

    private final List<Pinned> slabs = new ArrayList<>();
    private final Pool small = new Pool(128, 2048);
    private final Pool medium = new Pool(MEDIUM_BYTES, 128);
    private final Pool large = new Pool(LARGE_BYTES, 16);
    private final Pool shortMessages = new Pool((2 << 10) + 256, 64);
    private final Pool longMessages = new Pool(PARCEL_BYTES, 8);

    /** Memory that one transfer has to itself. */
    record Buffer(MemorySegment memory, long handle, Pool pool) {
        void giveBack() {
            pool.add(this);
        }
    }

    Staging(Engine engine) {
        this.engine = engine;
    }

    /** A buffer of at least {@code bytes}, up to {@link #LARGE_BYTES}. It waits for one, so hold no lock. */
    Buffer take(long bytes) {
        Pool pool = bytes <= small.bytes ? small : bytes <= MEDIUM_BYTES ? medium : large;
        Buffer buffer = pool.poll();
        while (buffer == null) {
            engine.await(() -> !pool.exhausted, "earlier operations over " + engine.name() + " to complete");
            buffer = pool.poll();
        }
        return buffer;
    }

    /** These grow in number, so that a PE that is slow to receive holds up no others. The caller holds the lock. */
    Buffer takeForMessage(long bytes) {
        Pool pool = bytes <= shortMessages.bytes ? shortMessages : longMessages;
        if (pool.spare.isEmpty()) {
            pool.grow();
        }
        return pool.spare.removeLast();
    }

    /** The engine has stopped by now. */
    synchronized void close() {
        if (arena.scope().isAlive()) {
            slabs.forEach(Pinned::close);
            arena.close();
        }
    }

    /** Buffers of one size, made at first use. The last one given back is taken first, as it is still in the cache. */
    final class Pool {
        private final int bytes;
        private final int count;
        private final ArrayDeque<Buffer> spare = new ArrayDeque<>();
        private boolean made;
        private volatile boolean exhausted;

        private Pool(int bytes, int count) {
            this.bytes = bytes;
            this.count = count;
        }

        private @Nullable Buffer poll() {
            engine.enter();
            try {
                if (!made) {
                    grow();
                }
                if (spare.isEmpty()) {
                    exhausted = true;
                }
                return spare.pollLast();
            } finally {
                engine.unlock();
            }
        }

        private void grow() {
            MemorySegment all = arena.allocate((long) (HEADROOM + bytes) * count, HEADROOM);
            Pinned slab = engine.driver().pin(all, true, false);
            slabs.add(slab);
            for (long at = HEADROOM; at < all.byteSize(); at += HEADROOM + bytes) {
                spare.add(new Buffer(all.asSlice(at, bytes), slab.handle(), this));
            }
            made = true;
        }

        private void add(Buffer buffer) {
            engine.lock();
            try {
                spare.add(buffer);
                if (exhausted) {
                    exhausted = false;
                }
            } finally {
                engine.unlock();
            }
        }
    }
}
