package io.jshmem.memheap;

import org.jspecify.annotations.Nullable;

/** A collective step of all PEs, by which they go on together or undo together. */
public interface Voting {
    /**
     * What all PEs learn.
     *
     * @param failure that of the lowest PE that had one, with its number
     * @param flag whether any PE raised it
     */
    record Verdict(@Nullable String failure, boolean flag) {}

    /** Casts this PE's vote and waits for the others'. */
    Verdict vote(@Nullable String failure, boolean flag);
}
