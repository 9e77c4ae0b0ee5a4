package io.jshmem.runtime.message;

import io.jshmem.ShmemException;
import io.jshmem.runtime.codec.FixedFormat;
import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.ArrayBuffer;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.team.TeamState;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** A mailbox as one member holds it: its parts, its name, and the checks of its calls. */
public final class MailboxState<T> {
    /** Larger values of a fixed size are sent as if their size varied. */
    private static final int LARGEST_FIXED = 1024;

    public final Format<T> format;
    public final Sender<T> sender;
    public final Reader<T> reader;

    final PostOffice office;
    final Owner owner;
    final TeamState team;
    final long port;
    final Inbox inbox;

    /** The bytes of messages in a full parcel. */
    final int load;

    /** Of every message, or 0 if it varies. */
    public final int fixedBytes;

    /** If the messages are arrays of primitives, which travel as they lie. */
    final @Nullable Class<?> elementType;

    final int elementBytes;

    /** Those whose receivers run in its calls. */
    Receivers receivers;

    /** For a service's questions: the mailbox to flush once some were handled, since a caller may be waiting. */
    @Nullable
    MailboxState<?> answers;

    /** Whether the call under way runs its receiver. */
    boolean served;

    /** What the next drain throws. */
    @Nullable
    Throwable failure;

    long sentByLastDrain;
    long number;

    private @Nullable String label;
    private volatile boolean ended;

    MailboxState(PostOffice office, Owner owner, TeamState team, Format<T> format) {
        this.office = office;
        this.owner = owner;
        this.team = team;
        this.format = format;
        port = Parcel.port(team.nextOffspringId(), Parcel.MAIL);
        load = office.links.loadFor(team.members().size());
        fixedBytes =
                format instanceof FixedFormat<T> fixed && fixed.fixedBytes() <= LARGEST_FIXED ? fixed.fixedBytes() : 0;
        elementType =
                format.isPrimitiveArray() ? Class.forPrimitiveName(format.name().replace("[]", "")) : null;
        elementBytes = elementType == null
                ? 1
                : (int) ArrayBuffer.of(Array.newInstance(elementType, 1)).byteSize();
        inbox = new Inbox(this);
        sender = new Sender<>(this);
        reader = new Reader<>(this);
        receivers = new Receivers(this);
    }

    /** Makes the two mailboxes of a service one: they bear its name, and each one's calls run both receivers. */
    public void answerThrough(MailboxState<?> other) {
        answers = other;
        receivers = new Receivers(this, other);
        other.receivers = receivers;
        other.number = number;
        label = "service #" + number + " of " + format.name();
        other.label = label;
    }

    public Receivers receivers() {
        return receivers;
    }

    public int myPe() {
        return office.health.myPe();
    }

    public void checkHealth() {
        office.health.check();
    }

    public void failJob(Throwable cause) {
        office.health.broke(cause);
    }

    public void name(String name) {
        requireUsable("named");
        label = name + " #" + number;
    }

    public void flush() {
        requireUsable("flush");
        owner.flush();
    }

    /** Has the next drain fail on every member, unless it has a reason already. */
    public void failNextDrain(Throwable cause) {
        failure = failure == null ? cause : failure;
    }

    /** Names it as messages do, such as {@code mailbox #1 of Edge on team world}. */
    @Override
    public String toString() {
        return shortName() + " on team " + team.name();
    }

    public void requireUsable(String call) {
        if (!Thread.currentThread().equals(owner.thread)) {
            throw new WrongThreadException("PE " + myPe() + ": " + call + " on " + this + ", which belongs to "
                    + owner.thread + ". Make one for each thread.");
        }
        if (ended) {
            office.health.requireRunning();
            throw new IllegalStateException("PE " + myPe() + ": " + call + " on " + this + ", which was destroyed");
        }
    }

    public void requireOutsideReceivers(String call) {
        requireUsable(call);
        MailboxState<?> receiving = owner.receiving;
        if (receiving != null) {
            throw receiving.refusalInReceiver(call);
        }
    }

    public void requireMember(String call, int rank) {
        if (rank < 0 || rank >= team.members().size()) {
            throw new IndexOutOfBoundsException("PE " + myPe() + ": cannot " + call + " PE " + rank + " on " + this
                    + ", which has " + team.members().size() + " members");
        }
    }

    void requireRange(String call, @Nullable Object array, int offset, int count) {
        if (array == null) {
            throw nullMessage();
        }
        if (elementType == null || array.getClass().componentType() != elementType) {
            throw new IllegalArgumentException(
                    "PE " + myPe() + ": " + call + " with a "
                            + array.getClass().getSimpleName() + " on " + this
                            + ". A part of an array needs a mailbox made for that array of primitives, such as double[].class.");
        }
        int length = Array.getLength(array);
        if (offset < 0 || count < 0 || count > length - offset) {
            throw new IndexOutOfBoundsException("PE " + myPe() + ": " + call + " on " + this + ": " + count
                    + " elements from index " + offset + " are out of bounds for an array of length " + length);
        }
    }

    public NullPointerException nullMessage() {
        return new NullPointerException("PE " + myPe() + ": a message of " + this + " may not be null");
    }

    IllegalStateException refusalInReceiver(String call) {
        return new IllegalStateException("PE " + myPe() + ": " + call + " in the receiver of " + this
                + ". A receiver may only send, make buffered calls and use one-sided operations;"
                + " do the rest after drain().");
    }

    /** Fails the job, since we wait for a member that will never come. */
    ShmemException ownerEnded(MailFlow flow) {
        return office.fail(
                "PE " + myPe() + " waits on " + this + " for PE " + flow.link.pe() + ", where its thread, "
                        + flow.endedThread() + ", has ended. Keep that thread alive until destroy().",
                null);
    }

    String shortName() {
        return label != null ? label : "mailbox #" + number + " of " + format.name();
    }

    boolean hasReceiver() {
        return reader.delivery != null;
    }

    /** Whether a wait that begins now will run its receiver. */
    boolean isServed() {
        return served && owner.receiving == null;
    }

    boolean hasEnded() {
        return ended;
    }

    void close() {
        ended = true;
        office.links.stopListening(port);
        sender.close();
        inbox.close();
    }
}
