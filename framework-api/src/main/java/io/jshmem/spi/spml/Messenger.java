package io.jshmem.spi.spml;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Carries parcels of bytes to the PEs that its transport reaches: reliably, once each, in any order. The runtime builds
 * mail, batches and quick collectives on it. A parcel does not name its sender, unless its bytes do.
 */
public interface Messenger {
    /** Reads a parcel where it lies, under the rules of {@link #listen}. */
    @FunctionalInterface
    interface Receiver {
        void arrived(MemorySegment buffer, long offset, int length);
    }

    /**
     * The length of the longest parcel, the same on every PE: at least 4 KiB, and best 32 KiB + 256 or more. Long
     * transfers use up to 256 KiB + 256.
     */
    int maxBytes();

    /**
     * Sends a copy of {@code parcel}, a heap or native segment of 1 to {@link #maxBytes()} bytes. Any threads may call
     * it at once, and it never waits. An accepted parcel arrives with no further call by either PE.
     *
     * @return false if there is no room for now: call {@link Transport#progress()} and try again
     */
    boolean trySend(int pe, MemorySegment parcel);

    /**
     * Sends one parcel made of the first {@code headLength} bytes of {@code head} and a part of {@code body}, which may be
     * empty, or wrap an array of any primitive. The runtime sends this way, so a messenger that overrides it copies a
     * program's array straight into its send buffer.
     */
    default boolean trySend(int pe, byte[] head, int headLength, MemorySegment body, long offset, int bodyLength) {
        MemorySegment parcel = MemorySegment.ofArray(Arrays.copyOf(head, headLength + bodyLength));
        MemorySegment.copy(body, JAVA_BYTE, offset, parcel, JAVA_BYTE, headLength, bodyLength);
        return trySend(pe, parcel);
    }

    /**
     * Names the receiver of this PE's parcels, once, before any peer sends. It is called from {@link
     * Transport#progress()}, from any other call on the transport or its channels, or from the transport's own thread.
     * The segment is valid only during the call. The receiver only copies and queues: it neither waits, nor throws,
     * nor calls the transport.
     */
    void listen(Consumer<MemorySegment> arrived);

    /** What the runtime calls in place of {@link #listen}. Overriding it saves making a slice for each parcel. */
    default void listenInPlace(Receiver receiver) {
        listen(parcel -> receiver.arrived(parcel, 0, (int) parcel.byteSize()));
    }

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
