package io.jshmem.spml.ucx;

import io.jshmem.os.NativeAccess;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;

/** The transport {@code ucx}. */
public final class UcxComponent implements SpmlComponent {
    @Override
    public String name() {
        return "ucx";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        if (!NativeAccess.isAvailable()) {
            return Probe.unusable(NativeAccess.whyNot());
        }
        return Ucp.probe(settings);
    }

    @Override
    public Class<? extends Transport> moduleClass() {
        return UcxTransport.class;
    }
}
