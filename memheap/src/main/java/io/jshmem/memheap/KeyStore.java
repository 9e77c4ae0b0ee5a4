package io.jshmem.memheap;

/** Where PEs leave their packed keys for one another. */
public interface KeyStore {
    /** Leaves this PE's key. Peers can read it after the next {@link Voting}. */
    void publish(int slot, byte[] packed);

    /** The key that {@code pe} left. */
    byte[] read(int pe, int slot);

    /** Takes this PE's key away, if it left one. */
    default void withdraw(int slot) {}
}
