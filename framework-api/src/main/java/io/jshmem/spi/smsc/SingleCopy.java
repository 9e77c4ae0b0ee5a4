package io.jshmem.spi.smsc;

import io.jshmem.spi.ComponentModule;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/** Copies between processes of one node without the owner's help. Any thread may call it. */
public interface SingleCopy extends ComponentModule {
    /** What a mechanism needs or offers. */
    enum Feature {
        /** The kernel must know a region before peers can reach it. */
        NEEDS_REGISTRATION,
        /** It can map a peer's memory. */
        CAN_MAP
    }

    /** This mechanism's features. */
    Set<Feature> features();

    /** Opens a region to neighbours. */
    Registration register(Region region);

    /** Gets the endpoint of a neighbour, or of this PE; closing it returns it. */
    Endpoint endpoint(int pe);

    /** The way to one neighbour. */
    interface Endpoint extends AutoCloseable {
        /** Reads the key that the neighbour packed. Cut or garbled bytes are a {@code ComponentException}. */
        PeerMemory unpackKey(byte[] packed);

        @Override
        default void close() {}
    }

    /**
     * A neighbour's region. Copies are complete on return, and the local side may be on the Java heap. A wrong range or
     * right is an {@link io.jshmem.spi.AccessRefusedException} before any byte moves.
     */
    interface PeerMemory extends AutoCloseable {
        /** Copies all of {@code source} to {@code offset}. */
        void copyTo(long offset, MemorySegment source);

        /** Fills {@code destination} from {@code offset} on. */
        void copyFrom(long offset, MemorySegment destination);

        @Override
        default void close() {}
    }
}
