package io.jshmem.spi.bootstrap;

import io.jshmem.spi.Component;

/** A way to join a job. Its probe is usable when its launcher started this process; the highest such one is used. */
public interface BootstrapComponent extends Component<Bootstrap> {}
