package io.jshmem;

/** Another PE died or threw. Every call that would wait throws this; local memory can still be read and saved. */
public final class PeerFailedException extends ShmemException {
    private static final long serialVersionUID = 1;

    private final int pe;

    /** The message names the PE and the reason. */
    public PeerFailedException(int pe, String message) {
        super(message);
        this.pe = pe;
    }

    /** The first PE known to have failed, or -1 if the job was ended from outside. */
    public int pe() {
        return pe;
    }
}
