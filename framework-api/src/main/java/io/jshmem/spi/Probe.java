package io.jshmem.spi;

/**
 * Whether a component can work here.
 *
 * @param usable whether it can
 * @param detail what it found, or the cause and the remedy when it cannot
 */
public record Probe(boolean usable, String detail) {
    /** The component can work; {@code detail} says with what, such as a library's version. */
    public static Probe usable(String detail) {
        return new Probe(true, detail);
    }

    /** The component cannot work; {@code reason} gives the cause and what to install or set. */
    public static Probe unusable(String reason) {
        return new Probe(false, reason);
    }
}
