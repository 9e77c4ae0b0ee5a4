package io.jshmem.tck;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** What glibc's allocator has given out. */
final class Malloc {
    /** {@code struct mallinfo2}, of which {@code hblkhd} and {@code uordblks} count. */
    private static final MemoryLayout INFO = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(10, JAVA_LONG));

    private static final int MAPPED_BYTES = 4;
    private static final int HEAP_BYTES = 7;
    private static final Optional<MethodHandle> QUERY = Linker.nativeLinker()
            .defaultLookup()
            .find("mallinfo2")
            .map(address -> Linker.nativeLinker().downcallHandle(address, FunctionDescriptor.of(INFO)));

    private Malloc() {}

    /** Always 0 with a libc that does not tell. */
    static long bytesInUse() {
        if (QUERY.isEmpty()) {
            return 0;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = (MemorySegment) QUERY.get().invoke(arena);
            return info.getAtIndex(JAVA_LONG, MAPPED_BYTES) + info.getAtIndex(JAVA_LONG, HEAP_BYTES);
        } catch (Throwable e) {
            throw new AssertionError("mallinfo2 failed", e);
        }
    }
}
