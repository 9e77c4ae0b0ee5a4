package io.jshmem.spml.ucx;

import io.jshmem.os.BulkCopy;
import io.jshmem.os.PhysicalMemory;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SharedSegment;
import jakarta.inject.Inject;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Segments that UCX allocates, and so has registered already. */
final class UcxMemoryProvider implements MemoryProvider {
    private final UcxContext context;

    @Inject
    UcxMemoryProvider(UcxContext context) {
        this.context = context;
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // The segment closes its arena.
    public SharedSegment create(long byteSize) {
        long physical = PhysicalMemory.byteSize();
        if (byteSize > physical) {
            throw new NoMemoryException("cannot allocate " + byteSize + " bytes: the machine has " + physical);
        }
        // UCX takes no alignment.
        UcxContext.Mapping mapping = context.allocate(byteSize + SharedSegment.ALIGNMENT);
        long start = mapping.address() + (-mapping.address() & (SharedSegment.ALIGNMENT - 1));
        Arena arena = Arena.ofShared();
        MemorySegment memory = MemorySegment.ofAddress(start).reinterpret(byteSize, arena, _ -> mapping.close());
        // UCX may have taken it from malloc.
        memory.fill((byte) 0);
        return new Allocated(arena, memory);
    }

    private record Allocated(Arena arena, MemorySegment memory) implements SharedSegment {
        @Override
        public Optional<byte[]> key() {
            return Optional.empty();
        }

        @Override
        public synchronized void close() {
            if (arena.scope().isAlive()) {
                BulkCopy.closeAfterCopies(arena);
            }
        }
    }
}
