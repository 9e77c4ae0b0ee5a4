package org.example.buddy;

import io.jshmem.spi.memheap.MemheapComponent;
import io.jshmem.tck.MemheapSuite;
import java.util.List;
import java.util.Map;

class BuddyTest extends MemheapSuite {
    @Override
    protected MemheapComponent component() {
        return new BuddyComponent();
    }

    @Override
    protected List<Map<String, String>> settings() {
        return List.of(Map.of(), Map.of("memheap.buddy.min-block", "4K"));
    }
}
