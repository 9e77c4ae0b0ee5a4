package io.jshmem.testing;

import java.util.stream.IntStream;

/** {@code -Dfull} adds the jobs for which CI has no time: these sizes, and the tests tagged "full". */
public final class Thoroughness {
    private Thoroughness() {}

    /** {@code usual}, and under {@code -Dfull} also {@code more}. */
    public static IntStream sizes(IntStream usual, int... more) {
        return Boolean.getBoolean("full") ? IntStream.concat(usual, IntStream.of(more)) : usual;
    }
}
