package io.jshmem.spi.bootstrap;

import io.jshmem.spi.ComponentModule;
import java.net.InetAddress;
import java.util.Optional;

/**
 * A PE's line to whatever started the job. Building it joins the job. {@link #close()} after {@link #finish()} leaves
 * in good order; without it, the PE counts as failed.
 */
public interface Bootstrap extends ComponentModule {
    /** The longest key: letters, digits, dots and dashes. */
    int MAX_KEY_LENGTH = 48;

    /** The largest value, in bytes. */
    int MAX_VALUE_BYTES = 1 << 20;

    /** This PE's number, from 0. */
    int rank();

    /** The number of PEs. */
    int size();

    /** Publishes a value, which may be empty. A PE publishes each key once. */
    void publish(String key, byte[] value);

    /**
     * Waits for all PEs, and makes what they published before it visible.
     *
     * @throws io.jshmem.spi.PeerLostException if a PE is known to have failed
     */
    void fence();

    /** A value that {@code pe} published before an earlier fence. Any thread may call it. */
    byte[] lookup(int pe, String key);

    /** Ends every PE, with {@code status} as the job's. It may return; the caller then ends itself. */
    void abort(int status);

    /** This PE's program threw. Peers must hear of it, or be ended, in bounded time; the caller rethrows. */
    void fail(Throwable cause);

    /** All PEs have passed the last fence, so this one's leaving is no failure. */
    default void finish() {}

    /** Sets who hears of the job's events, and replays any that came before. Called once, before the first fence. */
    default void listen(JobListener listener) {}

    /**
     * This PE has waited for {@code runtime.hang-report}, or has gone on again (empty). A bootstrap that sees the whole
     * job prints one table when all PEs wait; by default each prints its own row.
     */
    default void stalled(Optional<String> waitingFor) {
        waitingFor.ifPresent(what -> System.err.println("jshmem: PE " + rank() + " waits for " + what));
    }

    /** Whether PEs are threads of this JVM, so that ending one must not end the process. */
    default boolean sharesProcess() {
        return false;
    }

    /** Names the node. Empty leaves that to the runtime, which goes by the kernel's boot id and IPC namespace. */
    default Optional<String> nodeName() {
        return Optional.empty();
    }

    /**
     * A secret that all PEs know already, and that nobody else does. If there is none, a transport that needs one has
     * PE 0 make it and {@link #publish} it, so a bootstrap whose values others can read must give one.
     */
    default Optional<byte[]> secret() {
        return Optional.empty();
    }

    /**
     * The address of this host that peers should try first, such as the one from which it reached PE 0. A loopback
     * address says that the whole job runs on this host.
     */
    default Optional<InetAddress> localAddress() {
        return Optional.empty();
    }
}
