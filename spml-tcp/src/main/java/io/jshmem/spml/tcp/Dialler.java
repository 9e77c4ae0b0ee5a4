package io.jshmem.spml.tcp;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Connects to one peer, on the control thread. Some of a host's addresses lead nowhere, or to another job, so it does as
 * browsers do (RFC 8305): it starts on the next address when the last has failed or is slow, and the first to finish wins.
 */
final class Dialler {
    private static final long STEP_MILLIS = 200;

    /** If every address refuses, the peer has probably died. This leaves the launcher time to say so. */
    private static final long REFUSED_MILLIS = 2_000;

    /** A host that has accepted the socket has a PE that is paused, by its collector or a debugger. */
    private static final int PAUSED_TIMEOUTS = 20;

    private final Endpoint endpoint;
    private final ControlLoop loop;
    private final Handshake handshake;
    private final int pe;
    private final String host;
    private final List<Attempt> attempts;
    private final long start;
    private int begun;
    private boolean ended;

    private enum Stage {
        IDLE,
        CONNECTING,
        GREETED,
        PROVED
    }

    Dialler(Endpoint endpoint, ControlLoop loop, Handshake handshake, int pe, Contact contact) {
        this.endpoint = endpoint;
        this.loop = loop;
        this.handshake = handshake;
        this.pe = pe;
        host = contact.host();
        attempts = contact
                .inDiallingOrder(endpoint.settings().addresses(), endpoint.job().isNeighbour(pe))
                .stream()
                .map(Attempt::new)
                .toList();
        start = loop.now();
    }

    void step() {
        if (ended) {
            return;
        }
        long waited = loop.now() - start;
        long timeout = endpoint.settings().connectTimeout().toMillis();
        boolean answered = attempts.stream().anyMatch(Attempt::isAnswered);
        if (waited > (answered ? PAUSED_TIMEOUTS * timeout : timeout)
                || (waited > REFUSED_MILLIS && attempts.stream().allMatch(each -> each.unreachable))) {
            giveUp(waited);
            return;
        }
        for (Attempt attempt : attempts.subList(0, begun)) {
            if (attempt.stage == Stage.IDLE) {
                attempt.begin();
            }
        }
        beginNext();
        loop.schedule(STEP_MILLIS, this::step);
    }

    private void beginNext() {
        if (begun < attempts.size()) {
            attempts.get(begun++).begin();
        }
    }

    /** Closes the sockets that are left. */
    void end() {
        ended = true;
        attempts.forEach(attempt -> Sockets.close(attempt.socket));
    }

    private void giveUp(long waited) {
        end();
        String tried = attempts.stream()
                .map(each -> "\n  " + Sockets.describe(each.address) + ": " + each.outcome)
                .collect(Collectors.joining());
        endpoint.broke(new SetupException("this host, " + endpoint.host() + ", cannot connect to PE " + pe + " on "
                + host + ", and has tried for " + waited / 1000 + " s:" + tried
                + "\nIf that PE is alive, a firewall may block the port. Open a range of ports between all hosts and name"
                + " it in spml.tcp.ports, or choose the network with spml.tcp.interface. spml.tcp.connect-timeout sets"
                + " how long to try."));
    }

    private final class Attempt {
        private final InetSocketAddress address;
        private Stage stage = Stage.IDLE;
        private @Nullable SocketChannel socket;
        private String outcome = "no answer";
        private boolean unreachable;

        /** Whether the peer itself has been heard there, which outlasts a socket that it dropped during our pause. */
        private boolean genuine;

        Attempt(InetSocketAddress address) {
            this.address = address;
        }

        boolean isAnswered() {
            return stage == Stage.GREETED || genuine;
        }

        void begin() {
            SocketChannel opened;
            try {
                opened = SocketChannel.open();
            } catch (IOException e) {
                if (!endpoint.shedStranger()) {
                    end();
                    endpoint.cannotOpenSocket(e);
                }
                return;
            }
            socket = opened;
            stage = Stage.CONNECTING;
            Handshake.Exchange exchange = handshake.new Exchange(opened);
            try {
                opened.setOption(StandardSocketOptions.TCP_NODELAY, true);
                loop.watch(opened, SelectionKey.OP_CONNECT, () -> advance(opened, exchange));
                opened.connect(address);
                advance(opened, exchange);
            } catch (IOException e) {
                failed(String.valueOf(e.getMessage()));
            } catch (UnsupportedAddressTypeException _) {
                failed("this JVM has no IPv6");
            }
        }

        private void advance(SocketChannel opened, Handshake.Exchange exchange) {
            try {
                if (stage == Stage.CONNECTING) {
                    if (opened.finishConnect()) {
                        stage = Stage.GREETED;
                        unreachable = false;
                        outcome = "the host accepted, and the PE did not answer";
                        exchange.greet(endpoint.job().myPe(), pe, endpoint.port());
                        loop.watch(opened, SelectionKey.OP_READ, () -> advance(opened, exchange));
                    }
                } else if (exchange.read()) {
                    answered(opened, exchange);
                }
            } catch (IOException e) {
                failed(String.valueOf(e.getMessage()));
            }
        }

        private void answered(SocketChannel opened, Handshake.Exchange exchange) throws IOException {
            if (stage == Stage.GREETED && exchange.isSigned()) {
                stage = Stage.PROVED;
                genuine = true;
                exchange.prove();
            } else if (stage == Stage.GREETED) {
                failed("what listens there does not know this job's secret");
            } else if (exchange.isAccepted()) {
                socket = null;
                endpoint.connected(pe, opened, address);
            } else {
                failed("the PE is dialling this one itself, and has not got through");
            }
        }

        private void failed(String why) {
            Sockets.close(socket);
            unreachable = stage == Stage.CONNECTING;
            genuine &= !unreachable;
            stage = Stage.IDLE;
            outcome = why;
            if (!genuine && !ended) {
                beginNext();
            }
        }
    }
}
