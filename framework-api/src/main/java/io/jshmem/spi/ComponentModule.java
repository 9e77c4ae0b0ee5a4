package io.jshmem.spi;

import java.util.Map;

/**
 * The running side of a component, one a PE. Start-up builds it, publishes its {@link #address()} and, when every PE
 * has done so, calls {@link #connect}. If any of these throws on one PE, all PEs drop the component and keep the reason.
 */
public interface ComponentModule extends AutoCloseable {
    /** What peers need in order to reach this module. Not called on a bootstrap. */
    default byte[] address() {
        return new byte[0];
    }

    /** Hands over the peers' addresses. Keep them for later: a large job should not look up every peer. */
    default void connect(PeerAddresses peers) {}

    /** Running totals by name, such as {@code bytes}, for profiles and tests. */
    default Map<String, Long> counters() {
        return Map.of();
    }

    /** Releases all that is still held. After a failure peers may be dead, so it must not wait for them unbounded. */
    @Override
    default void close() {}
}
