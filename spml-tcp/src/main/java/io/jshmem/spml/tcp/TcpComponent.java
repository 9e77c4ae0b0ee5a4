package io.jshmem.spml.tcp;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;
import java.util.stream.Collectors;

/** The transport {@code tcp}. */
public final class TcpComponent implements SpmlComponent {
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
        return Probe.usable(TcpSettings.from(settings).addresses().stream()
                .map(LocalAddress::toString)
                .collect(Collectors.joining(", ")));
    }

    @Override
    public Class<? extends Transport> moduleClass() {
        return TcpTransport.class;
    }
}
