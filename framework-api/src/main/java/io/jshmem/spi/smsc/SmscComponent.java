package io.jshmem.spi.smsc;

import io.jshmem.spi.Component;

/** A way to copy to and from a neighbour's memory that is not mapped. The highest usable one is used, or none. */
public interface SmscComponent extends Component<SingleCopy> {}
