package io.jshmem.spi;

/** A peer died or cannot be reached any more. Users see a {@code PeerFailedException}. */
public final class PeerLostException extends ComponentException {
    private static final long serialVersionUID = 1;

    private final int pe;

    /** The reason completes "PE 3 failed: ...". */
    public PeerLostException(int pe, String reason) {
        super(reason);
        this.pe = pe;
    }

    /** The peer. */
    public int pe() {
        return pe;
    }
}
