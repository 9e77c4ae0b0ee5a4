package io.jshmem.runtime.tcp;

import io.jshmem.runtime.control.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.TimeUnit;

/**
 * PE 0's side of the {@link Handshake}, for all callers on one thread. A stranger costs a socket for a bounded time, and
 * cannot keep a PE out: when too many are pending the oldest goes, and a PE that is dropped so dials again.
 */
final class Acceptor {
    private static final int MOST_PENDING = 256;
    private static final long PENDING_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long TICK_MILLIS = 1000;

    /** Called on the acceptor's thread. */
    interface Listener {
        /** Takes over the socket of a process that knows the secret. */
        void authenticated(Handshake.Claim claim, SocketChannel socket) throws IOException;

        void wrongSecret(SocketChannel socket);

        void cannotAccept(IOException cause);
    }

    private record Pending(Handshake handshake, long since) {}

    private final ServerSocketChannel server;
    private final Selector selector;
    private final byte[] secret;
    private final Listener listener;
    private final SequencedMap<SocketChannel, Pending> pending = new LinkedHashMap<>();
    private final Thread thread =
            Thread.ofPlatform().daemon().name("jshmem-accept").unstarted(this::run);

    Acceptor(ServerSocketChannel server, byte[] secret, Listener listener) throws IOException {
        this.server = server;
        this.secret = secret;
        this.listener = listener;
        server.configureBlocking(false);
        selector = Selector.open();
        server.register(selector, SelectionKey.OP_ACCEPT);
    }

    void start() {
        thread.start();
    }

    /** For any thread. On return the port is free. */
    void stop() {
        Sockets.close(selector);
        Sockets.close(server);
    }

    void awaitEnd() {
        Threads.join(thread, Threads.SOON);
    }

    private void run() {
        try {
            List<SelectionKey> ready = new ArrayList<>();
            while (true) {
                ready.clear();
                selector.select(ready::add, TICK_MILLIS);
                for (SelectionKey key : ready) {
                    if (key.channel() instanceof SocketChannel socket) {
                        advance(socket, key);
                    } else {
                        accept();
                    }
                }
                while (!pending.isEmpty() && (pending.size() > MOST_PENDING || oldestIsOverdue())) {
                    Sockets.close(pending.pollFirstEntry().getKey());
                }
            }
        } catch (ClosedSelectorException | ClosedChannelException _) {
            // The job is over.
        } catch (IOException e) {
            listener.cannotAccept(e);
        } finally {
            pending.keySet().forEach(Sockets::close);
        }
    }

    private boolean oldestIsOverdue() {
        return System.nanoTime() - pending.firstEntry().getValue().since() > PENDING_NANOS;
    }

    private void accept() throws IOException {
        SocketChannel socket = server.accept();
        if (socket != null) {
            pending.put(socket, new Pending(new Handshake(secret), System.nanoTime()));
            socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
        }
    }

    private void advance(SocketChannel socket, SelectionKey key) {
        Pending caller = pending.get(socket);
        if (caller == null) {
            return;
        }
        try {
            Handshake handshake = caller.handshake();
            boolean greeted = handshake.position() >= Handshake.GREETING_END;
            ByteBuffer expected = handshake.upTo(greeted ? Handshake.CLAIM_END : Handshake.GREETING_END);
            if (socket.read(expected) < 0) {
                drop(socket);
            } else if (expected.hasRemaining()) {
                return;
            } else if (greeted) {
                conclude(socket, key, handshake);
            } else if (handshake.isGreeting()) {
                // A new socket's buffer takes these few bytes whole.
                socket.write(handshake.challenge());
            } else {
                drop(socket);
            }
        } catch (IOException _) {
            drop(socket);
        }
    }

    private void conclude(SocketChannel socket, SelectionKey key, Handshake handshake) throws IOException {
        if (!handshake.isSigned()) {
            listener.wrongSecret(socket);
            socket.write(handshake.prove());
            drop(socket);
            return;
        }
        socket.write(handshake.prove());
        key.cancel();
        pending.remove(socket);
        listener.authenticated(handshake.claim(), socket);
    }

    private void drop(SocketChannel socket) {
        pending.remove(socket);
        Sockets.close(socket);
    }
}
