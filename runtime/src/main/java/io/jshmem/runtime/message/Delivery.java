package io.jshmem.runtime.message;

import io.jshmem.runtime.link.Parcel;

/** A mailbox's receiver, as the runtime calls it. */
public interface Delivery<T> {
    void deliver(int from, T message);

    /** Delivers the rest of a parcel of encoded messages. If one fails, {@link Parcel#at} and {@link Parcel#left} are past it. */
    void deliverAll(int from, Parcel parcel);
}
