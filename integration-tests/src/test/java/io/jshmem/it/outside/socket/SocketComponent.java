package io.jshmem.it.outside.socket;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;
import java.nio.file.Files;
import java.nio.file.Path;

/** The transport that docs/components.md walks through: one request and one reply for each operation. */
public final class SocketComponent implements SpmlComponent {
    @Override
    public String name() {
        return "socket";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        Path directory = Path.of(settings.getString("spml.socket.directory"));
        return Files.isWritable(directory)
                ? Probe.usable("sockets under " + directory)
                : Probe.unusable("cannot write to " + directory + "; set spml.socket.directory");
    }

    @Override
    public Class<? extends Transport> moduleClass() {
        return SocketTransport.class;
    }
}
