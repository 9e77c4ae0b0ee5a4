package io.jshmem.spi.spml;

import io.jshmem.spi.Component;

/** A transport. Each peer is served by the highest one that reaches it; those not needed are never probed. */
public interface SpmlComponent extends Component<Transport> {}
