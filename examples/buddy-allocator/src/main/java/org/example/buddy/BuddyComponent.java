package org.example.buddy;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.MemheapComponent;

/** What jshmem finds in this jar. */
public final class BuddyComponent implements MemheapComponent {
    @Override
    public String name() {
        return "buddy";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        return Probe.usable("blocks are powers of two");
    }

    @Override
    public Class<? extends Allocator> moduleClass() {
        return BuddyAllocator.class;
    }
}
