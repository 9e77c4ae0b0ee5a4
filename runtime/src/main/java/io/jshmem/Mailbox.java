package io.jshmem;

import io.jshmem.runtime.codec.FixedFormat;
import io.jshmem.runtime.message.Drains;
import io.jshmem.runtime.message.MailboxState;
import io.jshmem.runtime.message.Sender;
import java.util.Arrays;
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
 * one of those calls or in {@code send}, what arrives and cannot be handled there is set aside: in the heap up to {@code
 * runtime.mailbox.max-backlog}, and beyond that in a file. So a send never waits for ever on a target that waits.
 *
 * @param <T> the type of the messages
 */
public class Mailbox<T> {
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

    private static final long MOST_AHEAD = 1L << 30;

    private static final Copies FIXED = new Copies(FixedMailbox.class);

    final MailboxState<T> state;
    final Sender<T> sender;

    Mailbox(MailboxState<T> state) {
        this.state = state;
        sender = state.sender;
    }

    @SuppressWarnings("unchecked") // A copy extends what the original does.
    static <T> Mailbox<T> of(MailboxState<T> state, Codec<T> codec) {
        return state.fixedBytes > 0
                ? (Mailbox<T>)
                        FIXED.newInstance(Objects.requireNonNull(codec.type()), (FixedFormat<T>) state.format, state)
                : new Mailbox<>(state);
    }

    /** Has errors and the hang report call this mailbox {@code name}, on this member. Returns it. */
    public Mailbox<T> named(String name) {
        state.name(Objects.requireNonNull(name, "name"));
        return this;
    }

    /**
     * Lets this member have {@code bytes} more under way to each other before a send waits for a target that computes, as
     * {@code MPI_Bsend} does. They lie in the target's Java heap until it takes them. Returns this mailbox.
     *
     * @param bytes 0 to 1 GiB
     */
    public Mailbox<T> sendAhead(long bytes) {
        state.requireUsable("sendAhead");
        if (bytes < 0 || bytes > MOST_AHEAD) {
            throw new IllegalArgumentException(
                    "PE " + state.myPe() + ": sendAhead(" + bytes + ") on " + this + "; give 0 to 1 GiB");
        }
        // Each piece of a message takes a little more credit than its bytes.
        sender.allowAhead((int) (bytes + bytes / 3));
        return this;
    }

    /** Sets the receiver, which also gets what lay ready. It is local, and may be called at any time outside a receiver. */
    public void onReceive(Receiver<? super T> receiver) {
        onReceive(receiver, Objects.requireNonNull(receiver, "receiver").getClass());
    }

    void onReceive(Receiver<? super T> receiver, Class<?> programs) {
        state.reader.onReceive(
                state.fixedBytes > 0
                        ? new FixedDelivery<>(receiver, programs, (FixedFormat<T>) state.format)
                        : new ReceiverLoop<>(receiver, state.format));
    }

    /**
     * Encodes a message for member {@code pe}, which may be this one. It may run the receiver, and wait for a target that
     * computes. If the receiver throws, so does this, and the message has been sent.
     */
    public void send(int pe, T message) {
        if (sender.append(pe, message)) {
            sender.keepPace(pe);
        }
    }

    /**
     * As {@link #send(int, Object)}, for {@code count} elements of an array of primitives, from {@code offset} on. They
     * arrive as an array of that length. It makes no garbage.
     */
    public void send(int pe, T array, int offset, int count) {
        sender.send(pe, array, offset, count);
    }

    /** Starts what is buffered on its way, without waiting. */
    public void flush() {
        state.flush();
    }

    /** Hands what has arrived to the receiver, if any, and returns how many. A loop of polls flushes within about 1 ms. */
    public int poll() {
        return state.receivers().poll();
    }

    /**
     * Waits for the next message from member {@code from}.
     *
     * @throws IllegalStateException if a receiver is set
     * @throws WaitInterruptedException if the thread is interrupted while it waits
     */
    public T receive(int from) {
        return state.reader.receive(from);
    }

    /**
     * As {@link #receive(int)}, into an array of primitives from {@code offset} on. It makes no garbage.
     *
     * @return the message's number of elements
     * @throws IllegalArgumentException if the message does not fit; it stays the next to be received
     */
    public int receive(int pe, T array, int offset) {
        return state.reader.receive(pe, array, offset);
    }

    /** As {@link #receive(int)}, from any member. */
    public T receive() {
        return state.reader.receive();
    }

    /** As {@link #receive()}, but empty if no message lies ready. A loop of these flushes within about 1 ms. */
    public Optional<T> tryReceive() {
        return state.reader.tryReceive();
    }

    /** The member that sent the message which a {@code receive} form last returned, or -1 before the first. */
    public int lastSender() {
        return state.reader.lastSender();
    }

    /**
     * Collective. Returns when every message, those that receivers sent too, has been handled, or lies ready on a member
     * with no receiver. It does not complete puts. If a receiver threw, it finishes and then fails on every member.
     *
     * @return how many messages all members have sent since the last drain
     */
    public long drain() {
        return Drains.drain(state.receivers());
    }

    /**
     * Collective. Drains mailboxes of one team together, however their receivers send to one another. Every member gives
     * them in the same order.
     *
     * @return the sum of what their drains would return
     * @throws IllegalArgumentException if there is none, one is given twice, or their teams differ
     */
    public static long drainAll(Mailbox<?>... mailboxes) {
        if (mailboxes.length == 0) {
            throw new IllegalArgumentException("drainAll needs at least one mailbox");
        }
        return Drains.drainAll(
                Arrays.stream(mailboxes).map(mailbox -> mailbox.state).toArray(MailboxState<?>[]::new));
    }

    /**
     * Collective. Drains, and ends the mailbox.
     *
     * @throws IllegalStateException on every member, once it has ended, if a message was never handled or received
     */
    public void destroy() {
        Drains.destroy(state.receivers());
    }

    boolean append(int pe, T message) {
        return sender.append(pe, message);
    }

    /** Names the mailbox as messages do. */
    @Override
    public String toString() {
        return state.toString();
    }
}
