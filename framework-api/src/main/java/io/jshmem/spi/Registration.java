package io.jshmem.spi;

/** A {@link Region} that a transport or a single-copy module has opened to peers. */
public interface Registration extends AutoCloseable {
    /** What a peer needs in order to reach the region; the same bytes on every call. */
    byte[] packKey();

    /** Deregisters. When it returns, the module touches the region no more. Closing twice is harmless. */
    @Override
    void close();
}
