package io.jshmem.spml.tcp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * Lets in the callers that prove the secret, on the control thread. Callers that have not done so yet are few and
 * short-lived: the oldest makes way for the newest. Those with a signed greeting queue apart, so that silent ones cannot
 * push them out, and a PE that is pushed out dials again.
 */
final class Acceptor {
    static final int MOST_SILENT = 128;
    private static final long PATIENCE_MILLIS = 10_000;
    private static final long SWEEP_MILLIS = 1_000;

    private final Endpoint endpoint;
    private final ControlLoop loop;
    private final Handshake handshake;
    private final SequencedSet<Caller> silent = new LinkedHashSet<>();
    private final SequencedSet<Caller> greeted = new LinkedHashSet<>();
    private boolean sweeping;

    Acceptor(Endpoint endpoint, ControlLoop loop, Handshake handshake) {
        this.endpoint = endpoint;
        this.loop = loop;
        this.handshake = handshake;
    }

    void listen(ServerSocketChannel listener) throws IOException {
        loop.watch(listener, SelectionKey.OP_ACCEPT, () -> accept(listener));
    }

    private void accept(ServerSocketChannel listener) {
        SocketChannel socket;
        try {
            socket = listener.accept();
        } catch (IOException e) {
            if (!shedStranger()) {
                Sockets.close(listener);
                endpoint.cannotOpenSocket(e);
            }
            return;
        }
        if (socket != null) {
            new Caller(socket).start();
        }
    }

    /** Frees a descriptor, by the loop's next turn, if a caller that has said nothing holds one. */
    boolean shedStranger() {
        boolean any = !silent.isEmpty();
        if (any) {
            silent.getFirst().drop();
        }
        return any;
    }

    private void sweep() {
        dropOverdue(silent);
        dropOverdue(greeted);
        sweeping = !silent.isEmpty() || !greeted.isEmpty();
        if (sweeping) {
            loop.schedule(SWEEP_MILLIS, this::sweep);
        }
    }

    private void dropOverdue(SequencedSet<Caller> callers) {
        while (!callers.isEmpty() && loop.now() - callers.getFirst().since > PATIENCE_MILLIS) {
            callers.getFirst().drop();
        }
    }

    private final class Caller {
        private final SocketChannel socket;
        private final Handshake.Exchange exchange;
        private long since;

        Caller(SocketChannel socket) {
            this.socket = socket;
            exchange = handshake.new Exchange(socket);
        }

        void start() {
            exchange.expectGreeting();
            queueIn(silent, MOST_SILENT);
            try {
                socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
                loop.watch(socket, SelectionKey.OP_READ, this::read);
            } catch (IOException _) {
                drop();
            }
        }

        private void queueIn(SequencedSet<Caller> callers, int most) {
            if (callers.size() >= most) {
                callers.getFirst().drop();
            }
            since = loop.now();
            callers.add(this);
            if (!sweeping) {
                sweeping = true;
                loop.schedule(SWEEP_MILLIS, Acceptor.this::sweep);
            }
        }

        private void read() {
            try {
                if (exchange.read() && !(silent.remove(this) ? challenge() : admit())) {
                    drop();
                }
            } catch (IOException _) {
                drop();
            }
        }

        private boolean challenge() throws IOException {
            int pe = exchange.diallersPe();
            int myPe = endpoint.job().myPe();
            if (!exchange.isGreetingFor(myPe) || pe < 0 || pe >= endpoint.job().nPes() || pe == myPe) {
                return false;
            }
            exchange.challenge();
            queueIn(greeted, MOST_SILENT + endpoint.job().nPes());
            return true;
        }

        private boolean admit() throws IOException {
            if (!exchange.isSigned()) {
                return false;
            }
            boolean wanted = endpoint.wantsCallFrom(exchange.diallersPe());
            exchange.sendVerdict(wanted);
            if (wanted) {
                greeted.remove(this);
                var listener = new InetSocketAddress(socket.socket().getInetAddress(), exchange.diallersPort());
                endpoint.connected(exchange.diallersPe(), socket, listener);
            }
            return wanted;
        }

        void drop() {
            silent.remove(this);
            greeted.remove(this);
            Sockets.close(socket);
        }
    }
}
