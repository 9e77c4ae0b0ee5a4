package io.jshmem.runtime.tcp;

import io.jshmem.os.LauncherEnvironment;
import io.jshmem.runtime.bootstrap.NodeNames;
import io.jshmem.runtime.control.ControlConnection;
import io.jshmem.runtime.control.CoordinatedBootstrap;
import io.jshmem.runtime.control.Exceptions;
import io.jshmem.runtime.control.Message;
import io.jshmem.runtime.control.Threads;
import io.jshmem.spi.Settings;
import io.jshmem.spi.SetupException;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A PE that joins through PE 0. It never ends its JVM, which may be an engine's and hold other PEs. */
final class TcpBootstrap extends CoordinatedBootstrap {
    /** For the coordinator's answer to a message that ends the job. */
    private static final Duration FOR_AN_ANSWER = Duration.ofSeconds(2);

    private final Membership membership;
    private final InetAddress localAddress;
    private @Nullable ServerSocketChannel server;
    private @Nullable TcpCoordinator coordinator;
    private volatile @Nullable ControlConnection connection;
    private volatile @Nullable Thread reader;

    @Inject
    TcpBootstrap(Settings settings) {
        this(Discovery.CURRENT.isBound() ? Discovery.CURRENT.get() : byVariables(), settings, Handshake.VERSION);
        if (!Discovery.CURRENT.isBound()) {
            ExitStatus.install();
        }
    }

    TcpBootstrap(Discovery discovery, Settings settings, String version) {
        try {
            membership = discovery.discover(this::listenAt);
            localAddress = join(
                    new Dialler(membership, version, new Deadline(settings.getDuration("runtime.startup-timeout"))));
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    private static Discovery byVariables() {
        LauncherEnvironment.takePlace();
        return Discovery.known(new Variables(LauncherEnvironment.variables()).membership());
    }

    private int listenAt(InetSocketAddress address) {
        try {
            server = ServerSocketChannel.open();
            return server.bind(address, Membership.MOST_PES).socket().getLocalPort();
        } catch (IOException e) {
            throw new SetupException(
                    "PE 0 cannot listen at " + address.getHostString() + ":" + address.getPort() + ": " + e.getMessage()
                            + ". Give an address of this host and a free port (MASTER_ADDR and MASTER_PORT),"
                            + " and see that the number 0 is not taken twice.",
                    e);
        }
    }

    /** Returns when all PEs have joined, with the address that this one's peers should try first. */
    private InetAddress join(Dialler dialler) {
        try {
            SocketChannel socket = dialler.dial(server == null ? membership.first : coordinate(server));
            InetAddress own = socket.socket().getLocalAddress();
            try {
                connection = Sockets.control(socket);
            } catch (IOException e) {
                Sockets.close(socket);
                throw e;
            }
            reader = Thread.ofPlatform().daemon().name("jshmem-control").start(this::read);
            awaitAll(dialler.deadline());
            return own.isLoopbackAddress() ? networkAddressOr(own) : own;
        } catch (IOException e) {
            throw new SetupException("PE " + rank() + " cannot join the job at " + membership.where() + ": " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SetupException("PE " + rank() + " was interrupted while it waited for the other PEs to join", e);
        }
    }

    /** Starts the coordinator, and returns where PE 0 itself reaches it. */
    private InetSocketAddress coordinate(ServerSocketChannel listening) throws IOException {
        InetSocketAddress bound = (InetSocketAddress) listening.getLocalAddress();
        coordinator = new TcpCoordinator(listening, membership);
        coordinator.start();
        return bound.getAddress().isAnyLocalAddress()
                ? new InetSocketAddress(InetAddress.getLoopbackAddress(), bound.getPort())
                : bound;
    }

    /** Only the coordinator knows who is missing, so it is asked to end the job. */
    private void awaitAll(Deadline deadline) throws InterruptedException {
        if (!awaitFirstFence(deadline.nanosLeft())) {
            connection().send(new Message.TimedOut(deadline.toString()));
            if (!awaitFirstFence(FOR_AN_ANSWER.toNanos())) {
                throw new SetupException("Not all " + size() + " PEs joined the job within " + deadline
                        + ", and PE 0 no longer answers. If it is only slow, raise runtime.startup-timeout.");
            }
        }
    }

    /** A PE that came through loopback is on PE 0's host, and so has PE 0's address too. */
    private InetAddress networkAddressOr(InetAddress loopback) throws UnknownHostException {
        byte[] address = lookup(0, TcpCoordinator.NETWORK_ADDRESS);
        return address.length == 0 ? loopback : InetAddress.getByAddress(address);
    }

    /** Hangs up after the message that ends the job. */
    private void read() {
        try (ControlConnection open = connection()) {
            Message message;
            do {
                message = open.receive();
                receive(message);
            } while (message instanceof Message.Publish
                    || message instanceof Message.Fence
                    || message instanceof Message.Lookup);
        } catch (IOException _) {
            receive(new Message.PeerFailed(0, "its process or its connection ended before it called shutdown()"));
        }
    }

    @Override
    protected ControlConnection connection() {
        return Objects.requireNonNull(connection);
    }

    @Override
    protected boolean looksUpOnDemand() {
        return true;
    }

    @Override
    public int rank() {
        return membership.pe;
    }

    @Override
    public int size() {
        return membership.pes;
    }

    @Override
    public void fail(Throwable cause) {
        connection().send(Exceptions.describe(cause));
        awaitLastMessage(FOR_AN_ANSWER);
    }

    /** Waits for all to finish, so that PE 0 outlives the others' last look-ups, and its port is free for a next job. */
    @Override
    public void finish() {
        connection().send(new Message.Finish());
        awaitLastMessage(Threads.SOON);
    }

    private void awaitLastMessage(Duration limit) {
        Thread reading = reader;
        if (reading != null) {
            Threads.join(reading, limit);
        }
    }

    @Override
    public boolean sharesProcess() {
        return true;
    }

    @Override
    public Optional<String> nodeName() {
        return Optional.of(NodeNames.ofContainer());
    }

    @Override
    public Optional<byte[]> secret() {
        return Optional.of(membership.secret.clone());
    }

    @Override
    public Optional<InetAddress> localAddress() {
        return Optional.of(localAddress);
    }

    @Override
    public void close() {
        Sockets.close(connection);
        awaitLastMessage(Threads.SOON);
        Sockets.close(coordinator);
        Sockets.close(server);
    }
}
