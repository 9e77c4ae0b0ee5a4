package io.jshmem.runtime.wait;

import org.jspecify.annotations.Nullable;

/** Something that a thread waits for in the {@link WaitLoop}. */
public interface Wait {
    /** Why a PE waits, for profiles. */
    enum Cause {
        COLLECTIVE,
        VALUE,
        LOCK,
        TRANSPORT
    }

    boolean isOver();

    Cause cause();

    /** Completes "PE 3 waits for ...". Any thread may ask. */
    String describe();

    /** What a neighbour rings when the wait may be over. Without one, a sleeper looks again after a while. */
    default @Nullable Bell bell() {
        return null;
    }
}
