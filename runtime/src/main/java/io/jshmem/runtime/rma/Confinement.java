package io.jshmem.runtime.rma;

import java.lang.foreign.MemorySegment;

/** Questions about the program's own segments. */
public final class Confinement {
    private static final Thread NOBODY =
            Thread.ofPlatform().name("never started").unstarted(() -> {});

    private Confinement() {}

    /** Whether only one thread may touch it. */
    public static boolean isConfined(MemorySegment segment) {
        return !segment.isAccessibleBy(NOBODY);
    }
}
