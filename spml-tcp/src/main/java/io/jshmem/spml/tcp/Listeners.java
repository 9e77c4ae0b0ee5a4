package io.jshmem.spml.tcp;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PE's listening sockets, which share one port, and the addresses at which peers may find them.
 *
 * @param firstIsPreferred whether the first address is the bootstrap's
 */
record Listeners(List<ServerSocketChannel> sockets, List<InetSocketAddress> addresses, boolean firstIsPreferred) {
    /** The kernel cuts it to its own limit. In an all-to-all every PE may dial at once. */
    private static final int BACKLOG = 1 << 16;

    private static final int TRIES_FOR_ANY_PORT = 16;

    static Listeners open(TcpSettings settings, Job job) throws IOException {
        List<InetAddress> chosen =
                settings.addresses().stream().map(LocalAddress::address).toList();
        InetAddress preferred = job.localAddress()
                .filter(address -> !address.isAnyLocalAddress() && (!settings.restricted() || chosen.contains(address)))
                .orElse(null);
        boolean oneHost = preferred != null ? preferred.isLoopbackAddress() : job.neighbours().length == job.nPes();
        boolean loopbackOnly = oneHost && !settings.restricted();
        List<InetAddress> published = loopbackOnly
                ? List.of(InetAddress.getLoopbackAddress())
                : Stream.concat(Stream.ofNullable(preferred), chosen.stream())
                        .distinct()
                        .toList();
        if (published.isEmpty()) {
            throw new ComponentException("this host has no network interface that is up");
        }
        List<ServerSocketChannel> sockets =
                bindToFreePort(loopbackOnly || settings.restricted() ? published : null, settings, job.myPe());
        int port = sockets.getFirst().socket().getLocalPort();
        return new Listeners(
                sockets,
                published.stream()
                        .map(each -> new InetSocketAddress(each, port))
                        .toList(),
                preferred != null);
    }

    /** No addresses stands for all. */
    private static List<ServerSocketChannel> bindToFreePort(
            @Nullable List<InetAddress> addresses, TcpSettings settings, int myPe) throws IOException {
        int ports = settings.lastPort() - settings.firstPort() + 1;
        String problem = "";
        for (int i = 0; i < (settings.firstPort() == 0 ? TRIES_FOR_ANY_PORT : ports); i++) {
            List<ServerSocketChannel> sockets = new ArrayList<>();
            try {
                int port = settings.firstPort() + (myPe + i) % ports;
                for (int each = 0; each < (addresses == null ? 1 : addresses.size()); each++) {
                    ServerSocketChannel socket = ServerSocketChannel.open();
                    sockets.add(socket);
                    socket.bind(new InetSocketAddress(addresses == null ? null : addresses.get(each), port), BACKLOG);
                    port = socket.socket().getLocalPort();
                }
                return sockets;
            } catch (IOException e) {
                sockets.forEach(Sockets::close);
                if (!(e instanceof BindException)) {
                    throw e;
                }
                problem = String.valueOf(e.getMessage());
            }
        }
        throw new SetupException("PE " + myPe + " cannot listen on "
                + (settings.firstPort() == 0
                        ? "any port (" + problem + "). Check spml.tcp.interface."
                        : "any port from " + settings.firstPort() + " to " + settings.lastPort() + " (" + problem
                                + "). Each PE of a host needs one: widen spml.tcp.ports."));
    }

    int port() {
        return addresses.getFirst().getPort();
    }
}
