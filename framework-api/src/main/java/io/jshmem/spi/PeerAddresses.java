package io.jshmem.spi;

/** The addresses that one component's modules published. Any thread may ask, until the module is closed. */
public interface PeerAddresses {
    /** The {@link ComponentModule#address()} of a PE, ours too. Each call may cost a round trip to the launcher. */
    byte[] of(int pe);
}
