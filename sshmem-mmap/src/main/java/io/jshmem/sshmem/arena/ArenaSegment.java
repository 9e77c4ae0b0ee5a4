package io.jshmem.sshmem.arena;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jshmem.os.BulkCopy;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** A segment in a shared arena. Plain Java cannot give an attachment a lifetime of its own, so the last user closes it. */
final class ArenaSegment implements SharedSegment {
    /** The open segments of all PEs in this JVM, by key. */
    private static final Map<String, ArenaSegment> OPEN = new ConcurrentHashMap<>();

    private final String key = UUID.randomUUID().toString();
    private final Arena arena;
    private final MemorySegment memory;
    private int users = 1;

    private ArenaSegment(Arena arena, MemorySegment memory) {
        this.arena = arena;
        this.memory = memory;
    }

    @SuppressWarnings("MustBeClosedChecker") // The last user closes it.
    static ArenaSegment create(long byteSize) {
        Arena arena = Arena.ofShared();
        try {
            ArenaSegment segment = new ArenaSegment(arena, arena.allocate(byteSize, ALIGNMENT));
            OPEN.put(segment.key, segment);
            return segment;
        } catch (OutOfMemoryError | IllegalArgumentException e) {
            arena.close();
            throw new NoMemoryException("the system has no " + byteSize + " bytes to give. Allocate less.");
        }
    }

    static Attachment attach(byte[] key) {
        ArenaSegment segment = OPEN.get(new String(key, ISO_8859_1));
        if (segment == null || !segment.enter()) {
            throw new ComponentException("a segment of sshmem arena has been released, or is in another JVM."
                    + " Between JVMs, set spml = tcp.");
        }
        return segment.new Use();
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    @Override
    public Optional<byte[]> key() {
        return Optional.of(key.getBytes(ISO_8859_1));
    }

    boolean isClosed() {
        return !OPEN.containsKey(key);
    }

    @Override
    public void close() {
        if (OPEN.remove(key) != null) {
            leave();
        }
    }

    private synchronized boolean enter() {
        return users > 0 && ++users > 0;
    }

    private synchronized void leave() {
        if (--users == 0) {
            // A socket's read or write holds the arena for a moment.
            BulkCopy.closeAfterCopies(arena);
        }
    }

    private final class Use implements Attachment {
        private final AtomicBoolean closed = new AtomicBoolean();

        @Override
        public MemorySegment memory() {
            return memory;
        }

        @Override
        public void close() {
            if (!closed.getAndSet(true)) {
                leave();
            }
        }
    }
}
