package io.jshmem;

import io.jshmem.runtime.rma.Stream;
import java.util.Arrays;

/**
 * A stream of operations that is ordered and completed apart from the others, with PEs numbered as in its team. Pass it
 * to {@link SymmetricLongs#on(int, Context)}. Making and closing one is local.
 */
public final class Context implements AutoCloseable {
    final Stream stream;
    private final Team team;

    Context(Team team, Stream stream) {
        this.team = team;
        this.stream = stream;
    }

    /** The team whose numbers this context uses. */
    public Team team() {
        stream.requireOpen();
        return team;
    }

    /** Makes the puts, signals and atomics issued so far reach each PE before later ones. It completes nothing. */
    public void fence() {
        stream.fence();
    }

    /** Waits until all issued so far is complete: writes are visible, and non-blocking gets have their data. */
    public void quiet() {
        stream.quiet();
    }

    /** As {@link #quiet()}, for the operations aimed at the listed members. */
    public void quiet(int... pes) {
        stream.quiet(Arrays.stream(pes).map(this::worldPe).toArray());
    }

    /** Completes its operations and ends it. Closing twice is harmless; the default context cannot be closed. */
    @Override
    public void close() {
        if (stream.equals(stream.owner().defaultStream())) {
            throw new IllegalStateException(
                    "PE " + stream.owner().health().myPe() + ": the default context cannot be closed");
        }
        try {
            stream.quietIfOpen();
        } finally {
            stream.close();
            team.forget(this);
        }
    }

    int worldPe(int pe) {
        stream.requireOpen();
        return team.worldPe(pe);
    }
}
