package io.jshmem.spml.tcp;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.Messenger;
import io.jshmem.spml.common.RequestServer;
import io.jshmem.spml.common.ServedRegion;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A PE's place on the network: its connections, how they come about, and what follows when one is lost. */
final class Endpoint {
    /** A broken connection is reported this late, so that the launcher, which knows the cause, can speak first. */
    private static final long REPORT_DELAY_MILLIS = 250;

    private final TcpSettings settings;
    private final Job job;
    private final Waiter waiter;
    private final RequestServer<ServedRegion> server = new RequestServer<>();
    private final BufferPool buffers = new BufferPool();
    private final AtomicReferenceArray<@Nullable Connection> byPe;
    private final AtomicReference<@Nullable Throwable> trouble = new AtomicReference<>();
    private final Listeners listeners;
    private final Contact contact;
    private final Poller poller;
    private final ControlLoop loop;
    private volatile Messenger.Receiver receiver = (_, _, _) -> {};
    private volatile @Nullable PeerAddresses addresses;
    private volatile boolean closed;

    /** Guarded by the monitor. */
    private final List<Connection> connections = new ArrayList<>();

    // These belong to the control thread.
    private final Map<Integer, Dialler> diallers = new HashMap<>();
    private final FailureDetector detector;
    private @Nullable Handshake handshake;
    private @Nullable Acceptor acceptor;
    private boolean lossReported;

    Endpoint(TcpSettings settings, Job job, Waiter waiter) {
        this.settings = settings;
        this.job = job;
        this.waiter = waiter;
        byPe = new AtomicReferenceArray<>(job.nPes());
        List<Runnable> undo = new ArrayList<>();
        try {
            Listeners opened = Listeners.open(settings, job);
            listeners = opened;
            undo.add(() -> opened.sockets().forEach(Sockets::close));
            loop = new ControlLoop(job.myPe(), this::broke);
            undo.add(loop::close);
            poller = new Poller(this, job.myPe());
        } catch (IOException e) {
            undo.forEach(Runnable::run);
            throw Sockets.cannotOpen(job.nPes(), e);
        }
        byte[] secret = job.myPe() == 0 && job.secret().isEmpty() ? Handshake.newSecret() : new byte[0];
        contact = new Contact(hostName(listeners), listeners.addresses(), listeners.firstIsPreferred(), secret);
        detector = new FailureDetector(this, loop, settings.peerTimeout());
        loop.start();
        poller.start();
        // Loading the JDK's cryptography takes tens of milliseconds, which start-up can hide.
        loop.execute(() -> new Handshake(new byte[1], 0));
    }

    /** Asks no name server, which may take seconds. */
    private static String hostName(Listeners listeners) {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException _) {
            return listeners.addresses().getFirst().getAddress().getHostAddress();
        }
    }

    byte[] address() {
        return contact.pack();
    }

    /** Starts to accept peers. */
    void open(PeerAddresses peers) {
        addresses = peers;
        byte[] secret =
                job.secret().orElseGet(() -> Contact.unpack(0, peers.of(0)).secret());
        if (secret.length == 0) {
            throw new ComponentException("the bootstrap gave PE 0 a secret, and PE " + job.myPe() + " none");
        }
        loop.execute(() -> {
            handshake = new Handshake(secret, job.id());
            acceptor = new Acceptor(this, loop, handshake);
            try {
                for (ServerSocketChannel listener : listeners.sockets()) {
                    acceptor.listen(listener);
                }
            } catch (IOException e) {
                broke(e);
            }
        });
    }

    /** The first call for a PE may ask the launcher for its address. */
    Connection connectionTo(int pe) {
        Connection known = byPe.get(pe);
        return known != null ? known : dial(pe);
    }

    private Connection dial(int pe) {
        Contact peer = pe == job.myPe()
                ? contact
                : Contact.unpack(
                        pe, Objects.requireNonNull(addresses, "not connected").of(pe));
        Connection connection = connectionOf(pe);
        loop.execute(() -> {
            if (connection.hasSocket() || diallers.containsKey(pe)) {
                return;
            }
            if (pe == job.myPe()) {
                connectToSelf(connection);
            } else {
                Dialler dialler = new Dialler(this, loop, Objects.requireNonNull(handshake), pe, peer);
                diallers.put(pe, dialler);
                dialler.step();
            }
        });
        return connection;
    }

    private synchronized Connection connectionOf(int pe) {
        requireOpen();
        Connection connection = byPe.get(pe);
        if (connection == null) {
            connection = new Connection(this, pe);
            connections.add(connection);
            byPe.set(pe, connection);
        }
        return connection;
    }

    private void connectToSelf(Connection connection) {
        try {
            Pipe pipe = Pipe.open();
            poller.add(
                    connection,
                    pipe.source().configureBlocking(false),
                    pipe.sink().configureBlocking(false));
        } catch (IOException e) {
            cannotOpenSocket(e);
        }
    }

    /** If two PEs dial each other at once, the lower one's call stands. */
    boolean wantsCallFrom(int pe) {
        Connection known = byPe.get(pe);
        return (known == null || !known.hasSocket()) && (pe < job.myPe() || !diallers.containsKey(pe));
    }

    /** A handshake has ended well. {@code listener} is where the peer accepts connections. */
    void connected(int pe, SocketChannel socket, InetSocketAddress listener) throws IOException {
        Connection connection = connectionOf(pe);
        loop.forget(socket);
        Dialler dialler = diallers.remove(pe);
        if (dialler != null) {
            dialler.end();
        }
        poller.add(connection, socket, socket);
        detector.watch(connection, listener);
    }

    boolean shedStranger() {
        return acceptor != null && acceptor.shedStranger();
    }

    /** Any thread may call it. */
    void lost(int pe, String reason) {
        loop.execute(() -> loop.schedule(REPORT_DELAY_MILLIS, () -> report(pe, reason)));
    }

    /** Any thread may call it. */
    void heardOfLoss(int from, int pe, String reason) {
        loop.execute(() -> report(pe == job.myPe() ? from : pe, pe == job.myPe() ? "it cannot reach this PE" : reason));
    }

    /** Tells the other peers too: some have no connection to the lost PE, and would blame this one when it leaves. */
    private void report(int pe, String reason) {
        if (!lossReported) {
            lossReported = true;
            connections().stream().filter(Connection::hasSocket).forEach(each -> each.sendLoss(pe, reason));
            waiter.peerLost(pe, reason);
        }
    }

    void cannotOpenSocket(IOException cause) {
        broke(Sockets.cannotOpen(job.nPes(), cause));
    }

    /** Ends every wait, now and later. */
    void broke(Throwable cause) {
        trouble.compareAndSet(null, cause);
        waiter.wake();
    }

    boolean progress() {
        Throwable cause = trouble.get();
        if (cause != null) {
            throw cause instanceof SetupException
                    ? new SetupException(String.valueOf(cause.getMessage()), cause.getCause())
                    : new ComponentException("tcp has stopped working: " + cause, cause);
        }
        return poller.poll();
    }

    /** Waits in the PE's wait loop, so hold no lock. */
    void await(Connection connection, BooleanSupplier done) {
        poller.expectAnswerOn(connection);
        waiter.until(() -> done.getAsBoolean() || closed, connection.awaited());
        requireOpen();
    }

    private void requireOpen() {
        if (closed) {
            throw new ComponentException("tcp has been shut down");
        }
    }

    /** Leaves no thread, descriptor or buffer, and waits for no peer. */
    void close() {
        synchronized (loop) {
            if (closed) {
                return;
            }
            loop.close();
            synchronized (this) {
                closed = true;
            }
            listeners.sockets().forEach(Sockets::close);
            connections().forEach(Connection::close);
            poller.close();
            connections().forEach(Connection::detach);
            buffers.close();
        }
        waiter.wake();
    }

    synchronized List<Connection> connections() {
        return List.copyOf(connections);
    }

    /**
     * The bytes of replies that a PE may await from one peer. It keeps 25 Gbit/s busy over a round trip of 0.3 ms, and
     * shrinks in a large job, where every PE may ask one at once.
     */
    int window() {
        return Math.clamp((64 << 20) / job.nPes(), 64 << 10, 1 << 20);
    }

    void deliverParcelsTo(Messenger.Receiver newReceiver) {
        receiver = newReceiver;
    }

    Messenger.Receiver receiver() {
        return receiver;
    }

    TcpSettings settings() {
        return settings;
    }

    Job job() {
        return job;
    }

    Waiter waiter() {
        return waiter;
    }

    RequestServer<ServedRegion> server() {
        return server;
    }

    BufferPool buffers() {
        return buffers;
    }

    Poller poller() {
        return poller;
    }

    String host() {
        return contact.host();
    }

    int port() {
        return listeners.port();
    }
}
