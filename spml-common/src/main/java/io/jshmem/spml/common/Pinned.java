package io.jshmem.spml.common;

/** Memory that a {@link Driver} has registered. Any thread may use it, with the engine's lock or without. */
public interface Pinned extends AutoCloseable {
    /** What the library wants to be given with a local address in it. */
    long handle();

    /** What a peer passes to {@link PeerWire#importKey}. */
    byte[] remoteKey();

    /** Closing twice is harmless. */
    @Override
    void close();
}
