package io.jshmem;

import io.jshmem.runtime.tcp.Discovery;
import io.jshmem.runtime.tcp.GatheredDiscovery;
import io.jshmem.runtime.tcp.Membership;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.function.Function;

/**
 * Where PEs meet that an engine or a scheduler has started, for {@link Shmem.Builder#join}. It is one PE's, and serves any
 * number of jobs in turn. A job has up to 4,096 PEs. Making one does not touch the network.
 *
 * {@snippet :
 * Shmem.builder().join(Rendezvous.at(first, pe, pes, secret)).run(shmem -> shmem.barrierAll());
 * }
 */
public final class Rendezvous {
    final Discovery discovery;

    private Rendezvous(Discovery discovery) {
        this.discovery = discovery;
    }

    /**
     * PE 0 listens at {@code first}, and the others connect there. They may start in any order, within
     * {@code runtime.startup-timeout}.
     *
     * @param first an unresolved name is looked up until it resolves. Given a name other than localhost, PE 0 listens on
     *     all its interfaces.
     * @param secret the same on every PE, of 16 characters or more. It never travels.
     */
    public static Rendezvous at(InetSocketAddress first, int pe, int pes, String secret) {
        Objects.requireNonNull(first, "first");
        Objects.requireNonNull(secret, "secret");
        return new Rendezvous(Discovery.known(new Membership(first, pe, pes, secret)));
    }

    /**
     * The PEs find each other through an engine's all-gather. It carries a secret that jshmem makes, so do not log it.
     *
     * @param mine an address of this host that the others can reach. PE 0 listens there, on a free port.
     * @param allGather called once a job, on the joining thread, with one line of text. It returns all PEs' lines, in any
     *     order. What it throws comes out of {@code run} or {@code init}.
     */
    public static Rendezvous through(int pe, int pes, InetAddress mine, Function<String, String[]> allGather) {
        Objects.requireNonNull(mine, "mine");
        Objects.requireNonNull(allGather, "allGather");
        return new Rendezvous(new GatheredDiscovery(pe, pes, mine, allGather));
    }
}
