package io.jshmem.spml.ofi;

import io.jshmem.os.NativeAccess;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;

/** The transport {@code ofi}. */
public final class OfiComponent implements SpmlComponent {
    @Override
    public String name() {
        return "ofi";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    /** Loads nothing where it is not wanted: libfabric brings many other libraries, some of which take signals. */
    @Override
    public Probe probe(Settings settings) {
        if (!NativeAccess.isAvailable()) {
            return Probe.unusable(NativeAccess.whyNot());
        }
        OfiSettings chosen = OfiSettings.from(settings);
        if (!chosen.wanted()) {
            return Probe.unusable("there is no EFA or Slingshot card. To use libfabric on another network, set spml to"
                    + " sm,ofi or name a provider in spml.ofi.provider");
        }
        try (ProviderInfo info = ProviderInfo.best(Libfabric.load(chosen), chosen)) {
            return Probe.usable(info.toString());
        } catch (ComponentException e) {
            return Probe.unusable(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Class<? extends Transport> moduleClass() {
        return OfiTransport.class;
    }
}
