package io.jshmem.memheap.bestfit;

import io.jshmem.spi.memheap.MemheapComponent;
import io.jshmem.tck.MemheapSuite;

class BestFitKitTest extends MemheapSuite {
    @Override
    protected MemheapComponent component() {
        return new BestFitComponent();
    }
}
