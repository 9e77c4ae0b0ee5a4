package io.jshmem.runtime.rma;

import java.lang.foreign.MemorySegment;

/** Questions about the program's own segments. */
public final class Confinement {
    /** It inherits nothing, or it would hold the first job's class loader for ever. */
    private static final Thread NOBODY =
            Thread.ofPlatform().inheritInheritableThreadLocals(false).unstarted(() -> {});

    private Confinement() {}

    /** Whether only one thread may touch it. */
    public static boolean isConfined(MemorySegment segment) {
        return !segment.isAccessibleBy(NOBODY);
    }
}
