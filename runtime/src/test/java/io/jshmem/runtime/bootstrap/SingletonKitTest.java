package io.jshmem.runtime.bootstrap;

import io.jshmem.spi.bootstrap.BootstrapComponent;
import io.jshmem.tck.BootstrapSuite;

class SingletonKitTest extends BootstrapSuite {
    @Override
    protected BootstrapComponent component() {
        return new SingletonComponent();
    }
}
