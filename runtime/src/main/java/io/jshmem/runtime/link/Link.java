package io.jshmem.runtime.link;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Our end of the link to one PE: it numbers what leaves, queues what finds no room, and sorts what arrives. */
final class Link {

    private final Carrier carrier;
    private final ParcelPool pool;

    // Under this link's lock.
    private final ArrayDeque<Parcel> queued = new ArrayDeque<>(2);
    private int doneOfFirst;
    private int nextToSend;
    private volatile boolean backlogged;

    // For the thread that serves the links.
    private final Map<Integer, Parcel> early = new HashMap<>();
    private int nextToArrive;

    Link(Carrier carrier, ParcelPool pool) {

        this.carrier = carrier;
        this.pool = pool;
    }

    boolean isBacklogged() {
        return backlogged;
    }

    /** Returns true if the link has just become backlogged, so that somebody must {@link #retry} it. */
    boolean send(byte[] parcel, int length) {
        boolean stalls = pushOrQueue(parcel, length);
        carrier.announce();
        return stalls;
    }

    /** Pushes what is queued, and says whether any of it moved. */
    boolean retry() {
        boolean moved = pushQueued();
        carrier.announce();
        return moved;
    }

    /** Hands on {@code parcel} and those that overtook it, or keeps it until its turn. */
    void arrive(Parcel parcel, Consumer<Parcel> inOrder) {
        if (parcel.number() != nextToArrive) {
            early.put(parcel.number(), parcel);
            return;
        }
        for (Parcel next = parcel; next != null; next = early.isEmpty() ? null : early.remove(nextToArrive)) {
            nextToArrive++;
            inOrder.accept(next);
        }
    }

    private synchronized boolean pushOrQueue(byte[] parcel, int length) {

        ParcelBytes.putInt(parcel, Parcel.NUMBER, nextToSend++);
        boolean first = queued.isEmpty();
        if (first) {
            int done = carrier.push(parcel, 0, length);
            if (done == length) {
                return false;
            }
            doneOfFirst = done;
        }
        queued.add(pool.copyOf(parcel, length));
        backlogged = true;
        return first;
    }

    private synchronized boolean pushQueued() {
        boolean moved = false;
        for (Parcel first = queued.peek(); first != null; first = queued.peek()) {
            int done = carrier.push(first.bytes(), doneOfFirst, first.length());
            moved |= done > doneOfFirst;
            if (done < first.length()) {
                doneOfFirst = done;
                return moved;
            }
            doneOfFirst = 0;
            pool.giveBack(queued.remove());
        }
        backlogged = false;
        return moved;
    }
}
