package io.jshmem.it.node;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SharedSegment;
import io.jshmem.spi.sshmem.SshmemComponent;
import jakarta.inject.Inject;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Heap segments that no neighbour can attach, as those of a network library are. */
public final class UnattachableComponent implements SshmemComponent {
    @Override
    public String name() {
        return "unattachable";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        return Probe.usable("private memory");
    }

    @Override
    public Class<? extends MemoryProvider> moduleClass() {
        return Provider.class;
    }

    static final class Provider implements MemoryProvider {
        @Inject
        Provider() {}

        @Override
        public SharedSegment create(long byteSize) {
            return new PrivateSegment(Arena.ofAuto().allocate(byteSize, SharedSegment.ALIGNMENT));
        }
    }

    private record PrivateSegment(MemorySegment memory) implements SharedSegment {
        @Override
        public Optional<byte[]> key() {
            return Optional.empty();
        }

        @Override
        public void close() {}
    }
}
