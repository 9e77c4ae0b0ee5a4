package io.jshmem;

import io.jshmem.runtime.message.MailboxState;
import java.util.Objects;
import java.util.Optional;

/**
 * Typed messages between the members of a team, made by {@link Team#newMailbox(Class)}.
 *
 * {@snippet :
 * record Hit(long bin) {}
 * Mailbox<Hit> hits = shmem.world().newMailbox(Hit.class);
 * hits.onReceive((from, hit) -> counts[(int) hit.bin()]++);
 * hits.send(owner, new Hit(bin));
 * hits.drain();                       // every member's messages have been handled
 * }
 *
 * <p>Each message arrives once, and those from one PE to another in the order sent. They are buffered, and leave when a
 * buffer is full, at {@link #flush()}, and when the owner enters a collective, {@code receive}, {@code lock} or a {@code
 * waitUntil} form.
 *
 * <p>A mailbox belongs to the thread that made it; any other gets a {@link WrongThreadException}. While the owner waits in
 * one of those calls or in {@code send}, what arrives and cannot be handled there is set aside, up to {@code
 * runtime.mailbox.max-backlog}.
 *
 * @param <T> the type of the messages
 */
public final class Mailbox<T> {
    /**
     * Handles messages. It runs on the mailbox's thread, only inside that mailbox's {@code send}, {@code poll}, {@code
     * drain} and {@code destroy}, and never inside any receiver; so it needs no locks. It may send, and use one-sided
     * operations. A collective, {@code poll} or {@code receive} in it is an {@link IllegalStateException}.
     *
     * @param <T> the type of the messages
     */
    @FunctionalInterface
    public interface Receiver<T> {
        /** Handles one message; {@code from} is a number in the team. If this throws, the message counts as handled. */
        void receive(int from, T message);
    }

    private final MailboxState<T> state;

    Mailbox(MailboxState<T> state) {
        this.state = state;
    }

    /** Sets the receiver, which also gets what lay ready. It is local, and may be called at any time outside a receiver. */
    public void onReceive(Receiver<? super T> receiver) {
        state.onReceive(ReceiverLoops.of(state.format(), Objects.requireNonNull(receiver, "receiver")));
    }

    /**
     * Encodes a message for member {@code pe}, which may be this one. It may run the receiver, and wait for a target that
     * computes. If the receiver throws, so does this, and the message has been sent.
     */
    public void send(int pe, T message) {
        state.send(pe, message);
    }

    /** Starts what is buffered on its way, without waiting. */
    public void flush() {
        state.flush();
    }

    /** Hands what has arrived to the receiver, if any, and returns how many. A loop of polls flushes within about 1 ms. */
    public int poll() {
        return state.poll();
    }

    /**
     * Waits for the next message from member {@code from}.
     *
     * @throws IllegalStateException if a receiver is set
     * @throws WaitInterruptedException if the thread is interrupted while it waits
     */
    public T receive(int from) {
        return state.receive(from);
    }

    /** As {@link #receive(int)}, from any member. */
    public T receive() {
        return state.receive();
    }

    /** As {@link #receive()}, but empty if no message lies ready. A loop of these flushes within about 1 ms. */
    public Optional<T> tryReceive() {
        return state.tryReceive();
    }

    /** The member that sent the message which a {@code receive} form last returned, or -1 before the first. */
    public int lastSender() {
        return state.lastSender();
    }

    /**
     * Collective. Returns when every message, those that receivers sent too, has been handled, or lies ready on a member
     * with no receiver. It does not complete puts. If a receiver threw, it finishes and then fails on every member.
     *
     * @return how many messages all members have sent since the last drain
     */
    public long drain() {
        return state.drain();
    }

    /**
     * Collective. Drains, and ends the mailbox.
     *
     * @throws IllegalStateException on every member, once it has ended, if a message was never handled or received
     */
    public void destroy() {
        state.destroy();
    }

    /** Names the mailbox as messages do. */
    @Override
    public String toString() {
        return state.toString();
    }
}
