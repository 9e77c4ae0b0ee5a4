package io.jshmem.spi.spml;

import io.jshmem.spi.ComponentModule;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import java.util.Optional;

/**
 * Moves bytes and applies atomics in peers' regions. Any thread may call it. It serves peers even while the program
 * only computes, with a progress thread of its own if need be.
 */
public interface Transport extends ComponentModule {
    /** Whether it can serve {@code pe}, which may be this PE. Asked for every PE, so it must not communicate. */
    boolean reaches(int pe);

    /**
     * Opens a region to peers. A failure releases what was taken.
     *
     * @throws io.jshmem.spi.UnregistrableException if the runtime is to serve this window through the {@link
     *     #messenger()} instead
     */
    Registration register(Region region);

    /** Reads the key that {@code pe} packed, which may be our own. Cut bytes are a {@code ComponentException}. */
    RemoteKey unpackKey(int pe, byte[] packed);

    /** The key to region {@link Region#id() regionId} of {@code pe}, if it needs no exchange. */
    default Optional<RemoteKey> computeKey(int pe, long regionId) {
        return Optional.empty();
    }

    /** Opens an independent stream of operations, one for each context. */
    Channel openChannel();

    /** Whether its atomics and the CPU's exclude each other on one word. If not, it carries all atomics of the job. */
    boolean coherentWithCpu();

    /** The same messenger at every call, if it has one. Without one the runtime sends its parcels by put and get. */
    default Optional<Messenger> messenger() {
        return Optional.empty();
    }

    /** Whether it wakes this PE's waiters when a peer's write lands. If not, they poll longer and nap briefly. */
    default boolean seesArrivals() {
        return true;
    }

    /** For a hang report, from any thread: what keeps this PE's traffic from moving, such as a peer that does not connect. */
    default Optional<String> holdUp() {
        return Optional.empty();
    }

    /** This PE is leaving, perhaps alone: serve peers no more. Called before its regions are released. */
    default void stopServing() {}

    /** Does what is due without blocking, and says whether there was anything. The wait loop calls it all the time. */
    default boolean progress() {
        return false;
    }
}
