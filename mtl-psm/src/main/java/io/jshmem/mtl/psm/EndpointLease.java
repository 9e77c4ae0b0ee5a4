package io.jshmem.mtl.psm;

import io.jshmem.spi.ComponentException;
import org.jspecify.annotations.Nullable;

/**
 * A PE's share in the process's shared endpoint, which the first PE opens and the last one closes.
 *
 * <p>A shared endpoint that other processes know stays open for later jobs, and the library removes its file at exit: closing would
 * wait for every peer, dead or not, and a message that arrived meanwhile would crash the library.
 */
final class EndpointLease {
    private static @Nullable SharedEndpoint ofProcess;
    private static boolean knownElsewhere;
    private static int nextNumber;

    private final SharedEndpoint shared;
    private final int number;
    private final LocalPe localPe;

    private EndpointLease(SharedEndpoint shared, int number, LocalPe localPe) {
        this.shared = shared;
        this.number = number;
        this.localPe = localPe;
    }

    static synchronized EndpointLease open(PsmSettings settings, LocalPe localPe) {
        SharedEndpoint shared = ofProcess;
        if (shared == null) {
            shared = new SharedEndpoint(new Endpoint(Psm2.start(settings.library()), localPe.jobId()));
            Endpoint.deliverTo(shared);
            ofProcess = shared;
        }
        shared.requireWorking();
        if (shared.localPes().size() == Chunk.MOST_LOCAL_PES) {
            throw new ComponentException("a process can hold " + Chunk.MOST_LOCAL_PES + " PEs that use PSM2");
        }
        // Numbers go round, so that a late message for a PE that has left does not reach its successor.
        do {
            nextNumber = (nextNumber + 1) % Chunk.MOST_LOCAL_PES;
        } while (shared.localPes().putIfAbsent(nextNumber, localPe) != null);
        shared.startServing(settings.idleSleepNanos());
        return new EndpointLease(shared, nextNumber, localPe);
    }

    SharedEndpoint shared() {
        return shared;
    }

    /** The PE's number in this process. */
    int number() {
        return number;
    }

    /** To be called once all {@code pes} of the job have attached, here or elsewhere. */
    void jobHasStarted(int pes) {
        synchronized (EndpointLease.class) {
            long here = shared.localPes().values().stream()
                    .filter(other -> other.jobId() == localPe.jobId())
                    .count();
            knownElsewhere |= here < pes;
        }
    }

    /** Closing twice is harmless. */
    void close() {
        synchronized (EndpointLease.class) {
            if (shared.localPes().remove(number, localPe) && shared.localPes().isEmpty()) {
                lastHasLeft(shared);
            }
        }
    }

    private static void lastHasLeft(SharedEndpoint shared) {
        shared.stopServing();
        if (!knownElsewhere) {
            ofProcess = null;
            shared.close();
        }
    }
}
