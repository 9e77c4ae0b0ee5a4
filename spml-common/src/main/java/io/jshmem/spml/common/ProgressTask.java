package io.jshmem.spml.common;

/** What a {@link ProgressThread} does. */
public interface ProgressTask {
    /** How a turn went. */
    enum Outcome {
        /** It did something, or there is something to do. */
        BUSY,
        /** There is nothing to do, and {@link #awaitEvent} will return when there is. */
        ARMED,
        /** There is nothing to do, and no event will say when there is. */
        IDLE
    }

    /** Does what is due, and wakes the waiters that this may concern. */
    Outcome turn();

    /** Follows {@link Outcome#ARMED}. Says whether an event came. */
    default boolean awaitEvent(int millis) {
        return false;
    }

    /** Whether there is work that no other thread will do, so that it must not stand by while another polls. */
    default boolean isUrgent() {
        return false;
    }

    /** A turn has thrown, and the thread ends. */
    void broke(Throwable cause);
}
