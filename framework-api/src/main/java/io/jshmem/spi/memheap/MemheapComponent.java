package io.jshmem.spi.memheap;

import io.jshmem.spi.Component;

/** An allocator for the symmetric heap. A job uses the highest one that all its PEs have. */
public interface MemheapComponent extends Component<Allocator> {}
