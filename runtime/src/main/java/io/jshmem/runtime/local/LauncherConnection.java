package io.jshmem.runtime.local;

import io.jshmem.os.Processes;
import io.jshmem.runtime.control.ControlConnection;
import io.jshmem.runtime.control.Exceptions;
import io.jshmem.runtime.control.Message;
import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** This process's one connection to {@code jshmem run}. It outlasts each job, and the process ends with it. */
final class LauncherConnection {
    private static final int RESERVE_BYTES = 512 * 1024;

    private static @Nullable LauncherConnection instance;

    private final Ticket ticket;
    private final ControlConnection connection;
    private @Nullable LocalBootstrap member;
    private Message.@Nullable PeerFailed failure;
    private boolean reported;

    /** Given up in order to report that the Java heap is full. */
    @SuppressWarnings("UnusedVariable")
    private byte @Nullable [] reserve = new byte[RESERVE_BYTES];

    private LauncherConnection(Ticket ticket, ControlConnection connection) {
        this.ticket = ticket;
        this.connection = connection;
    }

    /** Connects on first use. */
    static synchronized LauncherConnection open(Ticket ticket) {
        if (instance == null) {
            try {
                ControlConnection connection =
                        new ControlConnection(SocketChannel.open(UnixDomainSocketAddress.of(ticket.socket())));
                connection.send(new Message.Hello(ticket.rank()));
                // Once the launcher knows the connection, it reads it to the end before it judges this process.
                connection.receive();
                instance = new LauncherConnection(ticket, connection);
            } catch (IOException e) {
                throw new SetupException(
                        "PE " + ticket.rank() + " cannot reach its launcher at " + ticket.socket() + ": " + e, e);
            }
            Thread.ofPlatform().daemon().name("jshmem-control").start(instance::listen);
        }
        return instance;
    }

    ControlConnection connection() {
        return connection;
    }

    synchronized void enter(LocalBootstrap bootstrap) {
        if (member != null) {
            throw new IllegalStateException(
                    "PE " + ticket.rank() + " has joined its job already. Call shutdown() before another init().");
        }
        member = bootstrap;
        if (failure != null) {
            bootstrap.receive(failure);
        }
    }

    synchronized void leave() {
        member = null;
    }

    /** Tells the launcher, which prints it. Only a process's first exception counts. */
    void report(Throwable thrown) {
        synchronized (this) {
            if (reported) {
                return;
            }
            reported = true;
            reserve = null;
        }
        connection.sendNow(Exceptions.describe(thrown));
    }

    private void listen() {
        try {
            while (true) {
                dispatch(connection.receive());
            }
        } catch (IOException _) {
            // The launcher was killed, perhaps before it could tidy up.
            Ticket.removeSocket(ticket.socket());
            Runtime.getRuntime().halt(1);
        }
    }

    private void dispatch(Message message) {
        LocalBootstrap current;
        synchronized (this) {
            current = member;
            if (message instanceof Message.PeerFailed failed) {
                failure = failed;
            }
        }
        if (message instanceof Message.Query) {
            connection.send(new Message.Waiting(current == null ? Optional.empty() : current.waitingFor()));
        } else if (message instanceof Message.Exit exit) {
            System.out.flush();
            System.err.flush();
            Runtime.getRuntime().halt(Processes.exitStatus(exit.status()));
        } else if (current != null) {
            current.receive(message);
        }
    }
}
