package io.jshmem.runtime.control;

import java.time.Duration;
import java.util.Optional;

/**
 * What a PE and its job's coordinator tell each other. To the launcher, a process says {@link Hello} once, and may then
 * take part in several jobs in turn, each from {@link Join} to {@link Finish}. A connection to PE 0 serves one job.
 */
public sealed interface Message {
    /** From a PE: the first message on its connection. The launcher answers in kind. */
    record Hello(int rank) implements Message {}

    /** From a PE: it starts up, with these settings. */
    record Join(Duration startupTimeout, Duration gracePeriod, Duration hangReport) implements Message {}

    /** From a PE; the coordinator hands it on, at the latest with the next fence or on a {@link Lookup}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
    record Publish(int pe, String key, byte[] value) implements Message {}

    /** From a PE: it has entered a fence. From the coordinator: all have. */
    record Fence() implements Message {}

    /** From a PE: it has shut down in good order. From PE 0: all have. */
    record Finish() implements Message {}

    /** From a PE: it has left the job without finishing. */
    record Leave() implements Message {}

    /** From a PE: it called {@code globalExit}. From the coordinator: some PE did. */
    record Exit(int status) implements Message {}

    /** From a PE: its program threw an exception of class {@code type}. */
    record Threw(Blame blame, String type, String summary, String trace) implements Message {}

    /** From the coordinator: the first cause of the job's end. */
    record PeerFailed(int pe, String reason) implements Message {}

    /** From a PE: it has waited for a long time, or has gone on. */
    record Stalled(boolean stalled) implements Message {}

    /** From the launcher: asks for {@link Waiting}. */
    record Query() implements Message {}

    /** From a PE: what it waits for now; empty while it computes. */
    record Waiting(Optional<String> what) implements Message {}

    /** To PE 0: asks for a {@link Publish} that was not handed out. From PE 0: there is none. */
    record Lookup(int pe, String key) implements Message {}

    /** To PE 0: the start-up timeout, which reads so, has run out. */
    record TimedOut(String limit) implements Message {}

    /** From PE 0: the job cannot start, or not with this process. */
    record Refused(String reason) implements Message {}

    /** Whose fault an exception is. */
    enum Blame {
        /** The program's own, so its trace is of interest. */
        PROGRAM,
        /** A setting's or the command line's, so the message says it all. */
        CONFIGURATION,
        /** Another PE's, which failed first. */
        PEER
    }
}
