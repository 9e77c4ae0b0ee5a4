package io.jshmem.runtime.message;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.progress.SideWork;
import io.jshmem.runtime.rma.Patience;
import io.jshmem.runtime.team.TeamState;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A mailbox as one member holds it. It checks each call, takes messages out, and runs the receiver. */
public final class MailboxState<T> {
    /** Larger values of a fixed size are sent as if their size varied. */
    private static final int LARGEST_FIXED = 1024;

    /** About two microseconds, in which a neighbour with a core of its own answers. */
    private static final int QUICK_LOOKS = 100;

    private final ProgressLoop waits;
    private final Health health;
    private final Owner owner;
    private final TeamState team;
    private final Format<T> format;
    private final int fixedBytes;
    private final Postage postage;
    private final Backlog.Account backlog;
    private final Sender<T> sender;
    private final Inbox inbox;
    private final Drains drains;
    private long number;
    private @Nullable Delivery<T> receiver;
    private int lastSender = -1;
    private volatile boolean ended;

    MailboxState(
            PostOffice office,
            Owner owner,
            TeamState team,
            Format<T> format,
            Postage postage,
            Backlog.Account backlog,
            @Nullable Patience patience) {
        this.owner = owner;
        this.team = team;
        this.format = format;
        this.postage = postage;
        this.backlog = backlog;
        waits = office.waits();
        health = office.health();
        fixedBytes = format.fixedBytes() <= LARGEST_FIXED ? Math.max(0, format.fixedBytes()) : 0;
        sender = new Sender<>(this, owner, format, fixedBytes, postage);
        inbox = new Inbox(team.members().size(), backlog, postage.links(), sender::postedFor, patience);
        drains = new Drains(this, office, owner);
    }

    public Format<T> format() {
        return format;
    }

    public void onReceive(Delivery<T> delivery) {
        requireOutsideReceivers("onReceive");
        receiver = delivery;
    }

    public void send(int rank, T message) {
        if (message == null) {
            throw new NullPointerException("PE " + health.myPe() + ": a message of " + this + " may not be null");
        }
        FixedSends.send(sender, rank, message);
    }

    public void flush() {
        requireUsable("flush");
        owner.flush();
    }

    public int poll() {
        requireOutsideReceivers("poll");
        owner.flushIfDue();
        owner.serving = receiver == null ? null : this;
        try {
            waits.idle();
            return receiver == null ? 0 : (int) Math.min(handleArrived(), Integer.MAX_VALUE);
        } finally {
            owner.serving = null;
        }
    }

    public T receive() {
        requireReceivable("receive");
        return take(await(Inbox.ANYBODY));
    }

    public T receive(int from) {
        requireReceivable("receive");
        requireMember("receive from", from);
        return take(await(from));
    }

    public Optional<T> tryReceive() {
        requireReceivable("tryReceive");
        owner.flushIfDue();
        Letter letter = find(Inbox.ANYBODY);
        if (letter == null) {
            waits.idle();
            letter = find(Inbox.ANYBODY);
        }
        return letter == null ? Optional.empty() : Optional.of(take(letter));
    }

    public int lastSender() {
        requireUsable("lastSender");
        return lastSender;
    }

    public long drain() {
        requireOutsideReceivers("drain");
        return drains.drain(false);
    }

    public void destroy() {
        requireOutsideReceivers("destroy");
        drains.drain(true);
    }

    /** Names it as messages do, such as {@code mailbox #1 of Edge on team world}. */
    @Override
    public String toString() {
        return shortName() + " on team " + team.name();
    }

    String shortName() {
        return "mailbox #" + number + " of " + format.name();
    }

    long id() {
        return postage.mailboxId();
    }

    void number(long inTeam) {
        number = inTeam;
    }

    TeamState team() {
        return team;
    }

    Sender<T> sender() {
        return sender;
    }

    Inbox inbox() {
        return inbox;
    }

    int epoch() {
        return inbox.epoch();
    }

    long sent() {
        return sender.sent();
    }

    boolean hasEnded() {
        return ended;
    }

    boolean hasReceiver() {
        return receiver != null;
    }

    /** For the thread that serves the links. */
    void bring(Parcel parcel) {
        int credit = ParcelBytes.getInt(parcel.bytes(), MailFormat.CREDIT);
        int rank = ParcelBytes.getInt(parcel.bytes(), MailFormat.RANK);
        if (ParcelBytes.getInt(parcel.bytes(), MailFormat.COUNT) != MailFormat.ONLY_CREDIT) {
            inbox.bring(parcel);
        }
        if (credit > 0) {
            sender.postedFor(rank).addCredit(credit);
        }
    }

    Owner close() {
        ended = true;
        sender.close();
        backlog.close();
        owner.mailboxes.remove(this);
        return owner;
    }

    /** Whether the receiver has anything to handle. */
    boolean hasWork() {
        inbox.collect(Inbox.ANYBODY);
        return inbox.arrived() > inbox.taken();
    }

    /** Hands the receiver what has arrived by now, and returns how many. The receiver's exception passes through. */
    long handleArrived() {
        if (!hasWork()) {
            return 0;
        }
        Delivery<T> delivery = Objects.requireNonNull(receiver);
        long before = inbox.taken();
        long upTo = inbox.arrived();
        owner.receiving = this;
        try {
            while (inbox.taken() < upTo) {
                handle(Objects.requireNonNull(inbox.next(Inbox.ANYBODY)), delivery);
            }
        } finally {
            owner.receiving = null;
        }
        return inbox.taken() - before;
    }

    /** Within a send: runs the receiver unless the send is a receiver's own, and waits while the target is behind. */
    void catchUp(Outbox outbox) {
        health.check();
        boolean handles = receiver != null && owner.receiving == null;
        SideWork handling = !handles
                ? null
                : new SideWork() {
                    @Override
                    public boolean isDue() {
                        return hasWork();
                    }

                    @Override
                    public void run() {
                        outbox.posted.stopBorrowing();
                        handleArrived();
                    }
                };
        MailboxState<?> served = owner.serving;
        owner.serving = handles ? this : served;
        try {
            waits.progress(WaitCause.MAIL);
            if (handling != null && handling.isDue()) {
                handling.run();
            }
            if (outbox.posted.isBacklogged()) {
                waits.await(MailWait.forCredit(this, outbox.rank, () -> !outbox.posted.isBacklogged(), handling));
            }
        } finally {
            owner.serving = served;
        }
    }

    boolean isFar(int rank) {
        return postage.links().isFar(team.members().pe(rank));
    }

    void requireUsable(String call) {
        if (!Thread.currentThread().equals(owner.thread)) {
            throw new WrongThreadException("PE " + health.myPe() + ": " + call + " on " + this + ", which belongs to "
                    + owner.thread + ". Make a mailbox for each thread.");
        }
        if (ended) {
            health.requireRunning();
            throw new IllegalStateException(
                    "PE " + health.myPe() + ": " + call + " on " + this + ", which was destroyed");
        }
    }

    void requireMember(String call, int rank) {
        if (rank < 0 || rank >= team.members().size()) {
            throw new IndexOutOfBoundsException("PE " + health.myPe() + ": cannot " + call + " PE " + rank + " on "
                    + this + ", which has " + team.members().size() + " members");
        }
    }

    IllegalStateException refusalInReceiver(String call) {
        return new IllegalStateException("PE " + health.myPe() + ": " + call + " in the receiver of " + this
                + ". A receiver may only send and use one-sided operations; do the rest after drain().");
    }

    private void requireOutsideReceivers(String call) {
        requireUsable(call);
        MailboxState<?> receiving = owner.receiving;
        if (receiving != null) {
            throw receiving.refusalInReceiver(call);
        }
    }

    private void requireReceivable(String call) {
        requireOutsideReceivers(call);
        if (receiver != null) {
            throw new IllegalStateException("PE " + health.myPe() + ": " + call + " on " + this
                    + ", whose receiver takes all its messages. Use poll(), or a mailbox without onReceive.");
        }
    }

    private void handle(Letter letter, Delivery<T> delivery) {
        if (fixedBytes == 0) {
            delivery.deliver(letter.from, decodeNext(letter));
            return;
        }
        int start = letter.at;
        try {
            delivery.deliverAll(letter);
        } finally {
            inbox.took(letter, (letter.at - start) / fixedBytes);
        }
    }

    private T take(Letter letter) {
        T message = decodeNext(letter);
        lastSender = letter.from;
        return message;
    }

    /** The message counts as taken even if it cannot be decoded. */
    @SuppressWarnings("unchecked") // The members agreed on the type.
    private T decodeNext(Letter letter) {
        try {
            if (letter.parcel == null) {
                return letter.array != null ? (T) letter.array : format.read(letter.bytes, 0, letter.end);
            }
            int length = fixedBytes > 0 ? fixedBytes : ParcelBytes.getInt(letter.bytes, letter.at);
            letter.at += fixedBytes > 0 ? length : Integer.BYTES + length;
            return format.read(letter.bytes, letter.at - length, length);
        } finally {
            inbox.took(letter, 1);
        }
    }

    private @Nullable Letter find(int wanted) {
        Letter letter = inbox.next(wanted);
        return letter != null || !inbox.collect(wanted) ? letter : inbox.next(wanted);
    }

    private Letter await(int wanted) {
        waits.flush();
        Letter letter = find(wanted);
        boolean far = wanted == Inbox.ANYBODY ? !team.topology().isOneGroup() : isFar(wanted);
        for (int looks = !far && waits.allowsSpinning() ? QUICK_LOOKS : 0; letter == null && looks > 0; looks--) {
            Thread.onSpinWait();
            postage.links().serveNow();
            letter = find(wanted);
        }
        if (letter == null) {
            waits.await(
                    MailWait.forMessage(this, wanted, far, () -> find(wanted) != null), ProgressLoop.FOR_EVER, true);
            letter = inbox.next(wanted);
        }
        return Objects.requireNonNull(letter);
    }
}
