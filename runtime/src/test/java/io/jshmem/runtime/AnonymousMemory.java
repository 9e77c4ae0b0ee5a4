package io.jshmem.runtime;

import io.jshmem.os.LibcFunction;
import io.jshmem.spi.Component;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SharedSegment;
import io.jshmem.spi.sshmem.SshmemComponent;
import jakarta.inject.Inject;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Segments without an arena, since closing one stops every thread, and thousands of PEs would each do that. */
public final class AnonymousMemory implements MemoryProvider {
    private static final LibcFunction MMAP = LibcFunction.returningLong("mmap");
    private static final LibcFunction MUNMAP = LibcFunction.returningInt("munmap");
    private static final long READ_WRITE = 3;
    private static final long PRIVATE_ANONYMOUS_UNRESERVED = 0x4022;

    @Inject
    AnonymousMemory() {}

    @Override
    public SharedSegment create(long byteSize) {
        long address = MMAP.call(0, byteSize, READ_WRITE, PRIVATE_ANONYMOUS_UNRESERVED, -1, 0);
        return new SharedSegment() {
            @Override
            public MemorySegment memory() {
                return MemorySegment.ofAddress(address).reinterpret(byteSize);
            }

            @Override
            public Optional<byte[]> key() {
                return Optional.empty();
            }

            @Override
            public void close() {
                MUNMAP.call(address, byteSize);
            }
        };
    }

    public static final class Descriptor implements SshmemComponent {
        @Override
        public String name() {
            return "anonymous";
        }

        @Override
        public int interfaceVersion() {
            return Component.INTERFACE_VERSION;
        }

        @Override
        public Probe probe(Settings settings) {
            return Probe.usable("private mappings");
        }

        @Override
        public Class<? extends MemoryProvider> moduleClass() {
            return AnonymousMemory.class;
        }
    }
}
