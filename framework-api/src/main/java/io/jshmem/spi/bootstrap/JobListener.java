package io.jshmem.spi.bootstrap;

import java.util.Optional;

/** The runtime's side of a {@link Bootstrap}. Any thread may call it. */
public interface JobListener {
    /** A peer died or threw. The reason completes "PE 3 failed: ...". */
    void peerFailed(int pe, String reason);

    /** A peer called {@code globalExit}. Unless PEs share the process, this flushes output and ends the JVM. */
    void exitRequested(int status);

    /** What this PE waits for now, with the user's source line; empty while it computes. */
    Optional<String> waitingFor();
}
