package io.jshmem.it.outside;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.MemheapComponent;
import io.jshmem.spi.memheap.OffsetSpace;
import jakarta.inject.Inject;

/** Allocators that a job must pass over. Their jars leave out {@link Library}. */
public abstract class Misfit implements MemheapComponent {
    static final class Library {}

    static final class Books implements Allocator {
        @Inject
        Books(Library unused) {}

        @Override
        public OffsetSpace manage(long byteSize) {
            throw new AssertionError("a misfit was chosen");
        }
    }

    public static final class Future extends Misfit {
        @Override
        public String name() {
            return "future";
        }

        @Override
        public int interfaceVersion() {
            return INTERFACE_VERSION + 1;
        }
    }

    public static final class Lacking extends Misfit {
        @Override
        public String name() {
            return "lacking";
        }

        @Override
        public int interfaceVersion() {
            return INTERFACE_VERSION;
        }
    }

    @Override
    public Probe probe(Settings settings) {
        return Probe.usable("");
    }

    @Override
    public Class<? extends Allocator> moduleClass() {
        return Books.class;
    }
}
