package io.jshmem.runtime.tcp;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.ToIntFunction;

/** A way for a PE to learn its {@link Membership}. */
public interface Discovery {
    /** Bound on the thread that joins, since Guice builds the bootstrap there. Otherwise the variables count. */
    ScopedValue<Discovery> CURRENT = ScopedValue.newInstance();

    /** PE 0 calls {@code listen} once, which listens at that address and returns the port. */
    Membership discover(ToIntFunction<InetSocketAddress> listen);

    /** For PEs that all know PE 0's address and the secret beforehand. */
    static Discovery known(Membership membership) {
        return listen -> {
            if (membership.pe == 0) {
                var _ = listen.applyAsInt(toListenAt(membership.first));
            }
            return membership;
        };
    }

    /**
     * A name means every interface. It may not resolve yet, may be that of a service in front of this host, or may mean
     * loopback here and the network's address elsewhere.
     */
    private static InetSocketAddress toListenAt(InetSocketAddress first) {
        String host = first.getHostString();
        if (host.equalsIgnoreCase("localhost")) {
            return first.isUnresolved()
                    ? new InetSocketAddress(InetAddress.getLoopbackAddress(), first.getPort())
                    : first;
        }
        try {
            return new InetSocketAddress(InetAddress.ofLiteral(host), first.getPort());
        } catch (IllegalArgumentException aName) {
            return new InetSocketAddress(first.getPort());
        }
    }
}
