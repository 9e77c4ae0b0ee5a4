package io.jshmem.runtime.local;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.BootstrapComponent;

/** Joins a job that {@code jshmem run} started. */
public final class LocalComponent implements BootstrapComponent {
    @Override
    public String name() {
        return "local";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        return Ticket.ofThisProcess().isPresent()
                ? Probe.usable("started by jshmem run")
                : Probe.unusable("this process was not started by jshmem run");
    }

    @Override
    public Class<? extends Bootstrap> moduleClass() {
        return LocalBootstrap.class;
    }
}
