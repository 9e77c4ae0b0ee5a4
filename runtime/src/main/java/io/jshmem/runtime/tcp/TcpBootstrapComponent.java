package io.jshmem.runtime.tcp;

import io.jshmem.os.LauncherEnvironment;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.BootstrapComponent;

/** Joins a job through PE 0, by a {@code Rendezvous} or by the environment's variables. */
public final class TcpBootstrapComponent implements BootstrapComponent {
    /** For {@link java.util.ServiceLoader}. */
    public TcpBootstrapComponent() {}

    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        if (Discovery.CURRENT.isBound()) {
            return Probe.usable("the program names a Rendezvous");
        }
        Variables variables = new Variables(LauncherEnvironment.variables());
        return variables.nameSeveralPes()
                ? Probe.usable(variables.toString())
                : Probe.unusable("WORLD_SIZE is not above 1, and the program names no Rendezvous");
    }

    @Override
    public Class<? extends Bootstrap> moduleClass() {
        return TcpBootstrap.class;
    }
}
