package io.jshmem.runtime.message;

import io.jshmem.runtime.link.Parcel;

/** A mailbox's receiver, as the runtime calls it. */
public interface Delivery<T> {
    void deliver(int from, T message);

    /**
     * Delivers the rest of a parcel of encoded messages. It moves {@link Parcel#at} and {@link Parcel#left} on before it
     * decodes each, so that one which fails is not met again.
     *
     * @param size of each message, or 0 if each starts with its length
     */
    void deliverAll(int from, Parcel parcel, int size);
}
