package io.jshmem.runtime.memory;

import java.lang.foreign.MemorySegment;

/** Questions about the program's own segments. */
public final class Segments {
    private static final Thread NOBODY =
            Thread.ofPlatform().name("never started").unstarted(() -> {});

    private Segments() {}

    /** Whether only one thread may touch it. */
    public static boolean isConfined(MemorySegment segment) {
        return !segment.isAccessibleBy(NOBODY);
    }
}
