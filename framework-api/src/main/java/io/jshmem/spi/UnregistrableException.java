package io.jshmem.spi;

/**
 * A transport cannot open this region to peers, although nothing is wrong with it: a network card may not pin a mapped
 * file, say. The runtime then serves the region itself, through the transport's messenger.
 */
public class UnregistrableException extends ComponentException {
    private static final long serialVersionUID = 1;

    /** The message says what about the region stands in the way. */
    public UnregistrableException(String message) {
        super(message);
    }
}
