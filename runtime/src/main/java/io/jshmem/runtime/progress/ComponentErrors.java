package io.jshmem.runtime.progress;

import io.jshmem.ConfigurationException;
import io.jshmem.HeapExhaustedException;
import io.jshmem.PeerFailedException;
import io.jshmem.ShmemException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.SetupException;

/** Turns components' exceptions into those of the API. */
public final class ComponentErrors {
    private ComponentErrors() {}

    /** For a running job. A lost peer also ends the waits of this PE's other threads. */
    public static RuntimeException translate(Health health, ComponentException e) {
        // Whatever a component says to a thread that races with shutdown, that is the cause.
        health.requireRunning();
        if (e instanceof PeerLostException lost) {
            health.peerFailed(lost.pe(), String.valueOf(lost.getMessage()));
            // The peer that a transport misses may only be following an earlier failure out.
            health.check();
        }
        String message = "PE " + health.myPe() + ": " + e.getMessage();
        return switch (e) {
            case NoMemoryException _ -> new HeapExhaustedException(message);
            case SetupException _ -> new ConfigurationException(message, e);
            default -> new ShmemException(message, e);
        };
    }

    /** For start-up, where all but a dead peer is a matter of settings or of what is installed. */
    public static RuntimeException atStartUp(ComponentException e) {
        return e instanceof PeerLostException lost
                ? new PeerFailedException(lost.pe(), "PE " + lost.pe() + " failed: " + lost.getMessage())
                : new ConfigurationException(String.valueOf(e.getMessage()), e);
    }
}
