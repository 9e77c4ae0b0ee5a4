package io.jshmem.launcher.job;

import io.jshmem.runtime.local.Link;
import io.jshmem.runtime.local.Message;
import org.jspecify.annotations.Nullable;

/** What the launcher knows of one PE. Only the event loop touches it. */
final class Pe {
    final int rank;

    /** Null before the process has connected, and after its connection has been read to the end. */
    @Nullable
    Link link;

    /** How often it has called {@code init}. */
    int joins;

    /** Between {@code init} and {@code shutdown}. */
    boolean inJob;

    boolean inFence;
    boolean stalled;

    /** Null while the process lives. */
    @Nullable
    Integer exitStatus;

    Pe(int rank) {
        this.rank = rank;
    }

    /** Whether the process is gone and all that it said has been heard. */
    boolean ended() {
        return exitStatus != null && link == null;
    }

    void send(Message message) {
        if (link != null) {
            link.send(message);
        }
    }
}
