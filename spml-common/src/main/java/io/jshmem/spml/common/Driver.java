package io.jshmem.spml.common;

import java.lang.foreign.MemorySegment;

/** One library's side of an {@link Engine}. Unless a method says otherwise, its caller holds the engine's lock. */
public interface Driver {
    /** What peers pass to {@link #connect}. */
    byte[] address();

    /** Starts to connect, without waiting for the peer. A {@code SetupException} says that it cannot be reached. */
    PeerWire connect(int pe, byte[] address);

    /**
     * Registers memory that is not empty, or throws a {@code NoMemoryException}. Any thread may call it, with the lock
     * or without.
     *
     * @param heap whether it is a segment of the symmetric heap
     */
    Pinned pin(MemorySegment memory, boolean writable, boolean heap);

    /** Drives the library once, and says whether anything happened. */
    boolean poll();

    /** Follows a {@link #poll} that found nothing: asks the library to signal its next event on the descriptor. */
    ProgressTask.Outcome arm();

    /** What becomes readable after {@link #arm}. Needs no lock. */
    int descriptor();

    /** Whether a card may write to this PE's memory unseen by the library. Needs no lock. */
    boolean usesCard();

    /** Ends all communication without waiting for peers. On return the library touches no memory of ours. */
    void stop();
}
