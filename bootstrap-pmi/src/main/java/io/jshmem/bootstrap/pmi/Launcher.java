package io.jshmem.bootstrap.pmi;

import java.util.Optional;

/** One protocol for talking to the launcher. A process connects once, and any thread may call. */
interface Launcher {
    /** What arrives unasked, on a thread that must not be kept waiting. */
    interface Events {
        /** Some PE, perhaps this one, called {@link #announce}. */
        void heard(String news);

        /** The launcher is gone. */
        void lost();
    }

    int rank();

    int size();

    void put(String key, byte[] value);

    /** Waits, without limit, for all PEs. */
    void fence();

    Optional<byte[]> get(int pe, String key);

    /** Whether {@link #get} finds what a PE has put before a fence that it is still waiting in. */
    boolean showsValuesEarly();

    /** Tells the PEs that it can reach, and says whether those are all. */
    boolean announce(String news);

    /** Asks the launcher to kill all PEs. */
    void abort(int status);

    /** Whether the job fails when a process ends with status 0 and without {@link #leave}. */
    boolean failsDeserters();

    /** After this the launcher takes the end of this process for no failure. */
    void leave();
}
