package io.jshmem.smsc.cma;

import io.jshmem.os.NativeAccess;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.smsc.SmscComponent;

/** The single-copy component {@code cma}. */
public final class CmaComponent implements SmscComponent {
    @Override
    public String name() {
        return "cma";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    /** A process may always reach itself, so this finds only a kernel or a container that forbids the calls. */
    @Override
    public Probe probe(Settings settings) {
        if (!NativeAccess.isAvailable()) {
            return Probe.unusable(NativeAccess.whyNot());
        }
        try {
            Beacon.OWN.tryReaching(Beacon.NO_PE);
            return Probe.usable("process_vm_readv and process_vm_writev; a job also tries a neighbour");
        } catch (ComponentException e) {
            return Probe.unusable(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Class<? extends SingleCopy> moduleClass() {
        return Cma.class;
    }
}
