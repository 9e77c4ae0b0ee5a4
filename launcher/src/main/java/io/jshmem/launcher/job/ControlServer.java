package io.jshmem.launcher.job;

import io.jshmem.runtime.control.ControlConnection;
import io.jshmem.runtime.control.Message;
import io.jshmem.runtime.local.Ticket;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.BitSet;

/**
 * The control socket, in a directory that only its owner can enter. Both are removed as soon as every PE has connected,
 * so that nothing is left however the launcher ends. A connection that does not speak the protocol is closed.
 */
final class ControlServer implements AutoCloseable {
    /** Called on each connection's own thread. */
    interface Listener {
        void connected(int rank, ControlConnection connection);

        void received(int rank, Message message);

        void disconnected(int rank);
    }

    private final Path socket;
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final int pes;
    private final BitSet taken = new BitSet();
    private final Listener listener;

    ControlServer(Path scratch, int pes, Listener listener) throws IOException {
        this.pes = pes;
        this.listener = listener;
        // The name need not be secret, and a secure random one would cost start-up time.
        Path directory = scratch.resolve("jshmem-" + Long.toString(System.nanoTime(), Character.MAX_RADIX));
        socket = directory.resolve("control");
        try {
            Files.createDirectory(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            server.close();
            throw new IOException("cannot make a directory in " + scratch + " (" + e + "). Set TMPDIR.", e);
        }
        try {
            server.bind(UnixDomainSocketAddress.of(socket), pes);
        } catch (IOException e) {
            close();
            throw new IOException("cannot make the socket " + socket + " (" + e + "). Set TMPDIR.", e);
        }
        Thread.ofPlatform().daemon().name("control-accept").start(this::accept);
    }

    Ticket ticket(int rank) {
        return new Ticket(socket, rank, pes);
    }

    /** Takes no more connections; those that exist live on. */
    @Override
    public void close() {
        Ticket.removeSocket(socket);
        try {
            server.close();
        } catch (IOException _) {
            // Its name is gone, so nobody can reach it.
        }
    }

    private void accept() {
        try {
            while (true) {
                ControlConnection connection = new ControlConnection(server.accept());
                Thread.ofPlatform().daemon().name("control-reader").start(() -> serve(connection));
            }
        } catch (IOException _) {
            // Closed already, or out of descriptors: then a PE that comes later fails, and does not wait for ever.
            close();
        }
    }

    private void serve(ControlConnection connection) {
        int rank = -1;
        try (connection) {
            if (connection.receive() instanceof Message.Hello hello && claim(hello.rank())) {
                rank = hello.rank();
                listener.connected(rank, connection);
                while (true) {
                    listener.received(rank, connection.receive());
                }
            }
        } catch (IOException _) {
            if (rank >= 0) {
                listener.disconnected(rank);
            }
        }
    }

    private synchronized boolean claim(int rank) {
        if (rank < 0 || rank >= pes || taken.get(rank)) {
            return false;
        }
        taken.set(rank);
        if (taken.cardinality() == pes) {
            close();
        }
        return true;
    }
}
