package io.jshmem.tck;

import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.spml.NodeServices;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** The highest usable sshmem and smsc components on the test class path. */
record Node(Optional<MemoryProvider> provider, Optional<SingleCopy> singleCopy) implements NodeServices {
    static final Node BARE = new Node(Optional.empty(), Optional.empty());

    @Override
    public SharedSegment create(long byteSize) {
        return requireProvider().create(byteSize);
    }

    @Override
    public Attachment attach(byte[] key) {
        return requireProvider().attach(key);
    }

    /** A network transport needs no provider: its heap may be memory that nobody can attach. */
    @SuppressWarnings("MustBeClosedChecker") // the segment closes its arena
    SharedSegment createHeap(long byteSize) {
        SharedSegment segment = provider.isPresent() ? create(byteSize) : new Unshared(Arena.ofShared(), byteSize);
        segment.commit(0, byteSize);
        return segment;
    }

    private MemoryProvider requireProvider() {
        return provider.orElseThrow(() -> new NoMemoryException(
                "no sshmem component is usable. Add io.jshmem:jshmem-sshmem-mmap to the test class path."));
    }

    private record Unshared(Arena arena, MemorySegment memory) implements SharedSegment {
        Unshared(Arena arena, long byteSize) {
            this(arena, arena.allocate(byteSize, ALIGNMENT));
        }

        @Override
        public Optional<byte[]> key() {
            return Optional.empty();
        }

        @Override
        public void close() {
            if (arena.scope().isAlive()) {
                arena.close();
            }
        }
    }
}
