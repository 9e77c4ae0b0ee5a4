package io.jshmem.mtl.psm;

import io.jshmem.spi.ComponentException;
import org.jspecify.annotations.Nullable;

/**
 * A PE's share in the process's hub, which the first PE opens and the last one closes.
 *
 * <p>A hub that other processes know stays open for later jobs, and the library removes its file at exit: closing would
 * wait for every peer, dead or not, and a message that arrived meanwhile would crash the library.
 */
final class HubShare {
    private static @Nullable Hub shared;
    private static boolean knownElsewhere;
    private static int nextNumber;

    private final Hub hub;
    private final int number;
    private final Station station;

    private HubShare(Hub hub, int number, Station station) {
        this.hub = hub;
        this.number = number;
        this.station = station;
    }

    static synchronized HubShare open(PsmSettings settings, Station station) {
        Hub hub = shared;
        if (hub == null) {
            hub = new Hub(new Endpoint(Psm2.start(settings.library()), station.jobId()));
            Endpoint.deliverTo(hub);
            shared = hub;
        }
        hub.requireWorking();
        if (hub.stations().size() == Chunk.STATIONS) {
            throw new ComponentException("a process can hold " + Chunk.STATIONS + " PEs that use PSM2");
        }
        // Numbers go round, so that a late message for a PE that has left does not reach its successor.
        do {
            nextNumber = (nextNumber + 1) % Chunk.STATIONS;
        } while (hub.stations().putIfAbsent(nextNumber, station) != null);
        hub.startServing(settings.idleSleepNanos());
        return new HubShare(hub, nextNumber, station);
    }

    Hub hub() {
        return hub;
    }

    /** The PE's number in this process. */
    int number() {
        return number;
    }

    /** To be called once all {@code pes} of the job have attached, here or elsewhere. */
    void jobHasStarted(int pes) {
        synchronized (HubShare.class) {
            long here = hub.stations().values().stream()
                    .filter(other -> other.jobId() == station.jobId())
                    .count();
            knownElsewhere |= here < pes;
        }
    }

    /** Closing twice is harmless. */
    void close() {
        synchronized (HubShare.class) {
            if (hub.stations().remove(number, station) && hub.stations().isEmpty()) {
                lastHasLeft(hub);
            }
        }
    }

    private static void lastHasLeft(Hub hub) {
        hub.stopServing();
        if (!knownElsewhere) {
            shared = null;
            hub.close();
        }
    }
}
