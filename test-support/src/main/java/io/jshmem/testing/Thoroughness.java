package io.jshmem.testing;

import java.util.stream.IntStream;

/** {@code -Dfull} adds the sizes that cost minutes and repeat what others show, for which CI has no time. */
public final class Thoroughness {
    private Thoroughness() {}

    /** {@code usual}, and under {@code -Dfull} also {@code more}. */
    public static IntStream sizes(IntStream usual, int... more) {
        return Boolean.getBoolean("full") ? IntStream.concat(usual, IntStream.of(more)) : usual;
    }
}
