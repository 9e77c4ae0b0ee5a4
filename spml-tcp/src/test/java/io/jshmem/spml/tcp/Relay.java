package io.jshmem.spml.tcp;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands between two PEs. It records their first connection, and can cut it after so many bytes either way. */
final class Relay implements AutoCloseable {
    static final long NEVER = Long.MAX_VALUE;

    final ByteArrayOutputStream forth = new ByteArrayOutputStream();
    final ByteArrayOutputStream back = new ByteArrayOutputStream();
    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();

    Relay(InetSocketAddress target, long cutForth, long cutBack) throws IOException {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                join(target, forth, cutForth, back, cutBack);
                for (int later = 0; later < 1000; later++) {
                    join(target, new ByteArrayOutputStream(), NEVER, new ByteArrayOutputStream(), NEVER);
                }
            } catch (IOException _) {
                // The test has closed the listener.
            }
        });
    }

    private void join(
            InetSocketAddress target,
            ByteArrayOutputStream sent,
            long sentLimit,
            ByteArrayOutputStream got,
            long gotLimit)
            throws IOException {
        Socket near = listener.accept();
        sockets.add(near);
        Socket far = new Socket(target.getAddress(), target.getPort());
        sockets.add(far);
        near.setTcpNoDelay(true);
        far.setTcpNoDelay(true);
        Thread.ofPlatform().daemon().start(() -> pump(near, far, sent, sentLimit));
        Thread.ofPlatform().daemon().start(() -> pump(far, near, got, gotLimit));
    }

    private static void pump(Socket from, Socket to, ByteArrayOutputStream record, long limit) {
        byte[] bytes = new byte[1 << 16];
        try (from;
                to) {
            for (int count = from.getInputStream().read(bytes);
                    count > 0;
                    count = from.getInputStream().read(bytes)) {
                int passed = (int) Math.min(count, limit - record.size());
                record.write(bytes, 0, passed);
                to.getOutputStream().write(bytes, 0, passed);
                if (passed < count) {
                    return;
                }
            }
        } catch (IOException _) {
            // The other direction has ended.
        }
    }

    InetSocketAddress address() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        sockets.forEach(Sockets::close);
    }
}
