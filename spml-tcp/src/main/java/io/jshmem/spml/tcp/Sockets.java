package io.jshmem.spml.tcp;

import io.jshmem.spi.SetupException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Small things that all users of sockets need. */
final class Sockets {
    private Sockets() {}

    /** Nothing is to be done about a failure to close. */
    static void close(@Nullable Closeable socket) {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException _) {
            // The descriptor is released all the same.
        }
    }

    static String describe(InetSocketAddress address) {
        return address.getAddress().getHostAddress() + " port " + address.getPort();
    }

    /** For a failure to make a socket, whose cause in practice is the limit on descriptors. */
    static SetupException cannotOpen(int nPes, IOException cause) {
        return new SetupException(
                "cannot open another socket (" + cause.getMessage()
                        + "). A PE needs one for each PE that it talks to, up to " + nPes
                        + " in this job. Raise the hard limit on open files (ulimit -Hn).",
                cause);
    }
}
