package io.jshmem.spi.sshmem;

import io.jshmem.spi.Component;

/** A provider of heap segments. Providers are asked in priority order until one can allocate. */
public interface SshmemComponent extends Component<MemoryProvider> {}
