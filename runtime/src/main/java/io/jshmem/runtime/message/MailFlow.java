package io.jshmem.runtime.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.runtime.link.Flow;
import io.jshmem.runtime.link.Link;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.Wait;
import io.jshmem.runtime.rma.DelayBudget;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A mailbox's flow with one member, and the wait for that member's mail. In the order sent, its parcels are: the one being
 * read, those set aside, and those that still use the sender's credit.
 */
final class MailFlow extends Flow implements Wait {
    /** The info of a parcel with a text in place of one message: a service's answer that failed. */
    static final long NOTICE = -(1L << 32) - 1;

    /** The info of a parcel with the name of the sender's thread, which has ended. */
    static final long FAREWELL = -(2L << 32);

    final int rank;

    /** Whether the inbox has it on its list of those with mail. */
    volatile boolean listed;

    private final MailboxState<?> mailbox;
    private final @Nullable DelayBudget delays;

    /** The credit of the parcels that are held and not set aside. */
    private final AtomicInteger unpaid = new AtomicInteger();

    /** Whether the owner has it on its list of those to set aside. */
    private volatile boolean pressing;

    private volatile Backlog.@Nullable Queue aside;
    private volatile @Nullable String endedThread;
    private int lastEpoch;

    MailFlow(MailboxState<?> mailbox, Link link, long port, int rank) {
        super(link, port);
        this.mailbox = mailbox;
        this.rank = rank;
        delays = mailbox.office.delays;
        shareAmong(mailbox.team.members().size(), 4 * cost(mailbox.load));
    }

    /** The parcel with the next message, if that may be taken now. What was sent after a drain waits for ours to return. */
    @Nullable
    Parcel next() {
        Parcel head = peek();
        int ahead = head == null ? 1 : head.epoch() - mailbox.inbox.epoch;
        boolean delayed = head != null && ahead == 0 && head.dueAt != 0 && System.nanoTime() - head.dueAt < 0;
        return ahead > 0 || delayed ? null : head;
    }

    boolean hasMail() {
        return held() != dropped();
    }

    /** The name of the member's thread, if that has ended without taking part in our present or next drain. */
    @Nullable
    String endedThread() {
        String name = endedThread;
        return name != null && lastEpoch - mailbox.inbox.epoch <= 0 ? name : null;
    }

    /** Returns the sender's credit. The mail goes to the heap while the backlog has room, and else to the spill file. */
    void setAside() {
        pressing = false;
        Backlog.Queue queue = aside;
        if (queue == null) {
            queue = mailbox.office.backlog.new Queue(this);
            aside = queue;
        }
        for (long left = held() - dropped(); left > 0; left--) {
            Parcel parcel = fetchUnpaid();
            if (parcel == null) {
                break;
            }
            queue.add(parcel);
        }
    }

    /** Whether its mail is about to be taken anyway. */
    boolean isBeingRead() {
        return isReceiving() || mailbox.isServed();
    }

    MailboxState<?> mailbox() {
        return mailbox;
    }

    @Override
    public void close() {
        super.close();
        Backlog.Queue queue = aside;
        if (queue != null) {
            queue.close();
        }
    }

    @Override
    protected @Nullable Parcel fetch() {
        Backlog.Queue queue = aside;
        Parcel parcel = queue == null ? null : queue.poll();
        return parcel != null ? parcel : fetchUnpaid();
    }

    /** Less than half a window leaves the sender credit, and so need not be set aside. */
    @Override
    protected void hold(Parcel parcel) {
        if (parcel.info == FAREWELL) {
            lastEpoch = parcel.epoch();
            endedThread = new String(parcel.bytes, 0, parcel.length, UTF_8);
            mailbox.inbox.anyEnded = true;
            return;
        }
        parcel.dueAt = delays == null ? 0 : System.nanoTime() + delays.nextHoldNanos();
        boolean presses = unpaid.addAndGet(cost(parcel.length)) >= window() / 2;
        super.hold(parcel);
        if (!listed) {
            mailbox.inbox.list(this);
        }
        if (presses && !pressing) {
            pressing = true;
            mailbox.owner.mustSetAside(this);
        }
    }

    @Override
    public boolean isOver() {
        return pull() || (length() < 0 && (next() != null || endedThread() != null));
    }

    @Override
    public WaitCause cause() {
        return WaitCause.MAIL;
    }

    @Override
    public boolean crossesNetwork() {
        return link.isFar();
    }

    @Override
    public boolean needsPollers() {
        return !link.isMapped();
    }

    @Override
    public String describe() {
        return "a message to receive from PE " + link.pe() + " on " + mailbox;
    }

    private @Nullable Parcel fetchUnpaid() {
        Parcel parcel = super.fetch();
        if (parcel != null) {
            unpaid.addAndGet(-cost(parcel.length));
        }
        return parcel;
    }
}
