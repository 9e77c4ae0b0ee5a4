package io.jshmem.spml.tcp;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * Tells a host that has fallen silent from a PE that is only paused, on the control thread.
 *
 * <p>PEs send heartbeats. When those stop, the question goes to the peer's kernel, which answers even while its JVM
 * stands still: a <i>probe</i> connects to the peer's port, and stays open under TCP keep-alive. Keep-alive on the
 * connection itself would not do, since it is off while data wait to be acknowledged, and then Linux tries for a quarter of
 * an hour.
 */
final class FailureDetector {
    /** The timeout is cut into ticks. */
    private static final int TICKS = 12;

    private static final int TICKS_PER_HEARTBEAT = 3;
    private static final int TICKS_BEFORE_PROBE = 5;

    /** The kernel reports its own time-out just as it does a refusal, so a probe gives up before that. */
    private static final long LONGEST_CONNECT_MILLIS = 10_000;

    private final Endpoint endpoint;
    private final ControlLoop loop;
    private final Duration timeout;
    private final List<Peer> peers = new ArrayList<>();
    private long ticks;

    FailureDetector(Endpoint endpoint, ControlLoop loop, Duration timeout) {
        this.endpoint = endpoint;
        this.loop = loop;
        this.timeout = timeout;
    }

    void watch(Connection connection, InetSocketAddress listener) {
        if (peers.isEmpty()) {
            loop.schedule(timeout.toMillis() / TICKS, this::tick);
        }
        peers.add(new Peer(connection, listener));
    }

    /** Counts ticks and not time, so that a pause of this JVM is not held against its peers. */
    private void tick() {
        loop.schedule(timeout.toMillis() / TICKS, this::tick);
        ticks++;
        peers.forEach(Peer::tick);
    }

    private final class Peer {
        private final Connection connection;
        private final InetSocketAddress listener;
        private int reads;
        private int silentTicks;
        private @Nullable SocketChannel probe;
        private long probeStart;

        Peer(Connection connection, InetSocketAddress listener) {
            this.connection = connection;
            this.listener = listener;
        }

        void tick() {
            if (ticks % TICKS_PER_HEARTBEAT == 0) {
                connection.sendHeartbeat();
            }
            if (connection.reads() != reads || connection.isClosed()) {
                reads = connection.reads();
                silentTicks = 0;
                endProbe();
            } else if (probe != null && probe.isConnected()) {
                silentTicks = TICKS_BEFORE_PROBE;
            } else if (++silentTicks >= TICKS) {
                var _ = connection.close();
                endpoint.lost(
                        connection.pe(),
                        "its host, " + listener.getAddress().getHostAddress() + ", has not answered PE "
                                + endpoint.job().myPe() + " for " + timeout.toSeconds() + " s (spml.tcp.peer-timeout)");
            } else if (silentTicks >= TICKS_BEFORE_PROBE
                    && (probe == null || loop.now() - probeStart > LONGEST_CONNECT_MILLIS)) {
                startProbe();
            }
        }

        private void startProbe() {
            endProbe();
            probeStart = loop.now();
            SocketChannel socket;
            try {
                socket = SocketChannel.open();
            } catch (IOException _) {
                // Without a descriptor there is no evidence against the peer.
                silentTicks = TICKS_BEFORE_PROBE;
                return;
            }
            probe = socket;
            try {
                keepAlive(socket);
                loop.watch(socket, SelectionKey.OP_CONNECT, () -> advance(socket));
                socket.connect(listener);
                advance(socket);
            } catch (IOException e) {
                probeEnded(e);
            }
        }

        private void advance(SocketChannel socket) {
            try {
                if (socket.finishConnect()) {
                    loop.watch(socket, SelectionKey.OP_READ, () -> advance(socket));
                    if (socket.read(ByteBuffer.allocate(1)) != 0) {
                        silentTicks = TICKS_BEFORE_PROBE;
                        endProbe();
                    }
                }
            } catch (IOException e) {
                probeEnded(e);
            }
        }

        private void probeEnded(IOException cause) {
            // A refusal comes from a live host. Had the PE died there, the connection would have been reset.
            if (cause instanceof ConnectException && loop.now() - probeStart < 2 * LONGEST_CONNECT_MILLIS) {
                silentTicks = TICKS_BEFORE_PROBE;
            }
            endProbe();
        }

        private void endProbe() {
            Sockets.close(probe);
            probe = null;
        }
    }

    /** Four ticks without an answer end the probe. */
    private void keepAlive(SocketChannel socket) throws IOException {
        socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPCOUNT)) {
            int seconds = (int) Math.max(1, timeout.toSeconds() / TICKS);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, seconds);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, seconds);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 3);
        }
    }
}
