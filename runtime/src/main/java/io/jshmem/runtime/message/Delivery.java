package io.jshmem.runtime.message;

/** A mailbox's receiver, as the runtime calls it. */
public interface Delivery<T> {
    void deliver(int from, T message);

    /** Delivers the rest of a letter whose messages have one size, moving {@link Letter#at} on before each. */
    void deliverAll(Letter letter);
}
