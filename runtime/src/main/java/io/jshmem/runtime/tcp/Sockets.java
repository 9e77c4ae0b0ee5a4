package io.jshmem.runtime.tcp;

import io.jshmem.runtime.control.ControlConnection;
import java.io.IOException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** What both ends do with their sockets. */
final class Sockets {
    private Sockets() {}

    /** A host that vanishes closes nothing, so the kernel probes it, and gives up after 30 s. */
    static ControlConnection control(SocketChannel socket) throws IOException {
        socket.configureBlocking(true);
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        setIfSupported(socket, ExtendedSocketOptions.TCP_KEEPIDLE, 10);
        setIfSupported(socket, ExtendedSocketOptions.TCP_KEEPINTERVAL, 5);
        setIfSupported(socket, ExtendedSocketOptions.TCP_KEEPCOUNT, 4);
        return new ControlConnection(socket);
    }

    private static void setIfSupported(SocketChannel socket, SocketOption<Integer> option, int value)
            throws IOException {
        if (socket.supportedOptions().contains(option)) {
            socket.setOption(option, value);
        }
    }

    static void close(@Nullable AutoCloseable socket) {
        try (socket) {
            // Closing is all.
        } catch (Exception _) {
            // Nothing more is wanted from it.
        }
    }
}
