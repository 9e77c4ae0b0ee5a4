package io.jshmem.memheap;

import java.util.Locale;

/** Byte counts. */
public final class Sizes {
    public static final long PAGE = 4096;

    private static final String[] UNITS = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

    private Sizes() {}

    /** Rounds up to a multiple of {@code unit}, a power of two. */
    public static long roundUp(long bytes, long unit) {
        return (bytes + unit - 1) & -unit;
    }

    /** As people read it: {@code 512 B}, {@code 5.5 GiB}. */
    public static String format(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %s", (double) bytes / (1L << (10 * power)), UNITS[power - 1]);
    }
}
