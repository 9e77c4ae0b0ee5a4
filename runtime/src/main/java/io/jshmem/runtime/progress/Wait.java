package io.jshmem.runtime.progress;

import io.jshmem.runtime.profile.WaitCause;
import org.jspecify.annotations.Nullable;

/** Something that a thread waits for in the {@link ProgressLoop}. */
public interface Wait {

    boolean isOver();

    WaitCause cause();

    /** Whether the answer takes a network's round trip, which is worth a longer spin. */
    default boolean crossesNetwork() {
        return cause() == WaitCause.TRANSPORT;
    }

    /** Whether only a poller can end it, so that looking again without one is of no use. */
    default boolean needsPollers() {
        return cause() == WaitCause.TRANSPORT || cause() == WaitCause.MAIL;
    }

    /** Completes "PE 3 waits for ...". Any thread may ask. */
    String describe();

    /** What a neighbour rings when the wait may be over. Without one, a sleeper looks again after a while. */
    default @Nullable Bell bell() {
        return null;
    }

    default @Nullable SideWork sideWork() {
        return null;
    }
}
