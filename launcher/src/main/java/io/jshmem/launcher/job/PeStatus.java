package io.jshmem.launcher.job;

import io.jshmem.runtime.control.ControlConnection;
import io.jshmem.runtime.control.Message;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What the launcher knows of one PE. Only the event loop touches it. */
final class PeStatus {
    final int rank;

    /** Null before the process has connected, and after its connection has been read to the end. */
    @Nullable
    ControlConnection connection;

    /** Null if it was never started. */
    @Nullable
    ProcessHandle process;

    /** How often it has called {@code init}. */
    int joins;

    /** Between {@code init} and {@code shutdown}. */
    boolean inJob;

    boolean inFence;
    boolean stalled;

    /** Null while the process lives. */
    @Nullable
    Integer exitStatus;

    PeStatus(int rank) {
        this.rank = rank;
    }

    /** Whether the process is gone and all that it said has been heard. */
    boolean ended() {
        return exitStatus != null && connection == null;
    }

    /** The processor time that it has used; zero if that is unknown. */
    Duration cpuTime() {
        return process == null
                ? Duration.ZERO
                : process.info().totalCpuDuration().orElse(Duration.ZERO);
    }

    void send(Message message) {
        if (connection != null) {
            connection.send(message);
        }
    }
}
