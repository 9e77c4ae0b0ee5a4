package io.jshmem.spml.sm;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;

/** The transport {@code sm}. */
public final class SmComponent implements SpmlComponent {
    @Override
    public String name() {
        return "sm";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        return Probe.usable("shared memory, within a node");
    }

    @Override
    public Class<? extends Transport> moduleClass() {
        return SmTransport.class;
    }
}
