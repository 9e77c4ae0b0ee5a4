package io.jshmem.memheap.bestfit;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.MemheapComponent;

/** The allocator {@code bestfit}. */
public final class BestFitComponent implements MemheapComponent {
    @Override
    public String name() {
        return "bestfit";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        return Probe.usable("best fit with coalescing");
    }

    @Override
    public Class<? extends Allocator> moduleClass() {
        return BestFitAllocator.class;
    }
}
