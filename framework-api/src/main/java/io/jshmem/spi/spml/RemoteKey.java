package io.jshmem.spi.spml;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** One PE's side of one region, as the transport that made this key reaches it. */
public interface RemoteKey extends AutoCloseable {
    /** The whole region, if loads and stores reach it. The runtime then bypasses the channel where it can. */
    default Optional<MemorySegment> mapped() {
        return Optional.empty();
    }

    /** Releases the key. An operation that races with this may throw, but must not crash the JVM. */
    @Override
    default void close() {}
}
