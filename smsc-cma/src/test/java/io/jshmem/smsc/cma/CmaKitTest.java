package io.jshmem.smsc.cma;

import io.jshmem.spi.smsc.SmscComponent;
import io.jshmem.tck.SmscSuite;
import io.jshmem.testing.Seccomp;

class CmaKitTest extends SmscSuite {
    @Override
    protected SmscComponent component() {
        Seccomp.needsCma();
        return new CmaComponent();
    }
}
