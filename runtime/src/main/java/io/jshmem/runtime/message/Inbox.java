package io.jshmem.runtime.message;

import io.jshmem.runtime.link.Link;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.Wait;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A mailbox's flows, which of them have mail, and the wait for a message from anybody. Members take turns, by parcel. Any
 * thread may open and list a flow; all else is the owner's.
 */
final class Inbox implements Wait {
    final Queue<MailFlow> flows = new ConcurrentLinkedQueue<>();

    /** How many drains have returned. */
    int epoch;

    /** The messages that were handled or received. */
    long taken;

    /** Whether another member's thread has ended. */
    volatile boolean anyEnded;

    private final MailboxState<?> mailbox;
    private final @Nullable MailFlow[] byRank;
    private final ArrayDeque<MailFlow> withMail = new ArrayDeque<>(2);
    private volatile int listed;
    private boolean closed;

    Inbox(MailboxState<?> mailbox) {
        this.mailbox = mailbox;
        byRank = new MailFlow[mailbox.team.members().size()];
    }

    MailFlow with(int rank) {
        MailFlow flow = byRank[rank];
        if (flow == null) {
            flow = (MailFlow) mailbox.office.links.flow(mailbox.team.members().pe(rank), mailbox.port);
            byRank[rank] = flow;
        }
        return flow;
    }

    synchronized @Nullable MailFlow open(Link link) {
        if (closed) {
            return null;
        }
        MailFlow flow =
                new MailFlow(mailbox, link, mailbox.port, mailbox.team.members().rankOf(link.pe()));
        flows.add(flow);
        return flow;
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        flows.forEach(MailFlow::close);
    }

    /** The messages that have arrived whole. */
    long arrived() {
        long arrived = 0;
        for (MailFlow flow : flows) {
            arrived += flow.messages();
        }
        return arrived;
    }

    /** How many flows may have mail. */
    int listed() {
        return listed;
    }

    synchronized void list(MailFlow flow) {
        if (!flow.listed) {
            flow.listed = true;
            withMail.add(flow);
            listed = withMail.size();
        }
    }

    /** The flow whose turn it is, of those with a message that may be taken now. */
    @Nullable
    MailFlow next() {
        for (int left = listed; left > 0; left--) {
            MailFlow first = first();
            if (first.next() != null) {
                return first;
            }
            passTurn();
        }
        return null;
    }

    synchronized MailFlow first() {
        return withMail.getFirst();
    }

    /** The flag falls before the look, and an arrival is counted before it reads the flag, so one of the two lists it. */
    synchronized void passTurn() {
        MailFlow first = withMail.remove();
        first.listed = false;
        if (first.hasMail()) {
            list(first);
        }
        listed = withMail.size();
    }

    /** A flow whose member's thread has ended, if there are at least so many. */
    @Nullable
    MailFlow ended(int atLeast) {
        if (!anyEnded) {
            return null;
        }
        int count = 0;
        for (MailFlow flow : flows) {
            if (flow.endedThread() != null && ++count >= atLeast) {
                return flow;
            }
        }
        return null;
    }

    @Override
    public boolean isOver() {
        if (listed == 0) {
            mailbox.office.links.serveNow();
        }
        return ended(byRank.length - 1) != null || next() != null;
    }

    @Override
    public WaitCause cause() {
        return WaitCause.MAIL;
    }

    @Override
    public boolean crossesNetwork() {
        return !mailbox.team.topology().isOneGroup();
    }

    @Override
    public boolean needsPollers() {
        return crossesNetwork();
    }

    @Override
    public String describe() {
        return "a message to receive from any PE on " + mailbox;
    }
}
