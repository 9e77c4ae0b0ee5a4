package io.jshmem.runtime.progress;

import io.jshmem.runtime.profile.WaitCause;
import org.jspecify.annotations.Nullable;

/** Something that a thread waits for in the {@link ProgressLoop}. */
public interface Wait {

    boolean isOver();

    WaitCause cause();

    /** Completes "PE 3 waits for ...". Any thread may ask. */
    String describe();

    /** What a neighbour rings when the wait may be over. Without one, a sleeper looks again after a while. */
    default @Nullable Bell bell() {
        return null;
    }
}
