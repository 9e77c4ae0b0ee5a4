package io.jshmem.spi.spml;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * Carries parcels of bytes to the PEs that its transport reaches: reliably, once each, in any order. The runtime builds
 * mail, batches and quick collectives on it. A parcel does not name its sender, unless its bytes do.
 */
public interface Messenger {
    /** The length of the longest parcel: at least 4 KiB, and best 32 KiB + 256. The same on every PE. */
    int maxBytes();

    /**
     * Sends a copy of {@code parcel}, a heap or native segment of 1 to {@link #maxBytes()} bytes. Any threads may call
     * it at once, and it never waits. An accepted parcel arrives with no further call by either PE.
     *
     * @return false if there is no room for now: call {@link Transport#progress()} and try again
     */
    boolean trySend(int pe, MemorySegment parcel);

    /**
     * Names the receiver of this PE's parcels, once, before any peer sends. It is called from {@link
     * Transport#progress()}, from any other call on the transport or its channels, or from the transport's own thread.
     * The segment is valid only during the call. The receiver only copies and queues: it neither waits, nor throws,
     * nor calls the transport.
     */
    void listen(Consumer<MemorySegment> arrived);

    /** How many small operations in quick succession it takes before a batch is cheaper. Higher on RDMA. */
    default int burst() {
        return 16;
    }

    /**
     * Whether the runtime should send all atomics as parcels and apply them at the target, where they are coherent with
     * the CPU's.
     */
    default boolean carriesAtomics() {
        return false;
    }
}
