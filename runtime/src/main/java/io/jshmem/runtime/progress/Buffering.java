package io.jshmem.runtime.progress;

import java.util.function.Supplier;

/** A layer that holds outgoing work back, to send it in bulk. Another PE may need that work before it can end our wait. */
public interface Buffering {
    /** The calling thread enters something that may wait for other PEs. This starts its work on its way, and never waits. */
    void flush();

    /** The calling thread polls for something, perhaps in a loop. What it holds back must leave within about 1 ms. */
    default void flushIfDue() {}

    /** Throws if the calling thread may not enter a collective now. */
    default void requireCollectiveAllowed(Supplier<String> call) {}
}
