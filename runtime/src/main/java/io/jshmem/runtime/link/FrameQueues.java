package io.jshmem.runtime.link;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Sorts the parcels of collectives by conversation and sender, until the collective that expects them reads them. They
 * need no credit: a member sends only what the others are about to read, at most one round ahead.
 *
 * <pre>
 * | link's header | conversation:8 | bytes |
 * </pre>
 */
public final class FrameQueues {
    static final int BYTES = Parcel.BODY + Long.BYTES;

    private record Key(long conversation, int pe) {}

    private final Links links;
    private final Map<Key, Queue<Parcel>> queues = new ConcurrentHashMap<>();

    public FrameQueues(Links links) {
        this.links = links;
        links.handle(Parcel.FRAMES, this::arrive);
    }

    Links links() {
        return links;
    }

    Queue<Parcel> from(long conversation, int pe) {
        return queues.computeIfAbsent(new Key(conversation, pe), _ -> new ConcurrentLinkedQueue<>());
    }

    void forget(long conversation, int pe) {
        queues.remove(new Key(conversation, pe));
    }

    private void arrive(Parcel parcel) {
        from(ParcelBytes.getLong(parcel.bytes(), Parcel.BODY), parcel.sender()).add(parcel);
    }
}
