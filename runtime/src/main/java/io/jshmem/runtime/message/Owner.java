package io.jshmem.runtime.message;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A thread that has made mailboxes, and what it is doing with them. */
final class Owner {
    /** A loop of polls flushes this long after it first met buffered mail, or at once if nothing is being added. */
    private static final long POLL_FLUSH_NANOS = 500_000;

    final Thread thread = Thread.currentThread();
    final List<MailboxState<?>> mailboxes = new CopyOnWriteArrayList<>();

    /** The mailbox whose receiver is running. */
    @Nullable
    MailboxState<?> receiving;

    /** The mailbox whose receiver the wait under way may run, so that its mail need not be set aside. */
    @Nullable
    MailboxState<?> serving;

    private final ArrayList<Outbox> unflushed = new ArrayList<>();
    private boolean pollMetMail;
    private long pollMetMailAt;
    private long sentAtLastPoll;

    void mustFlush(Outbox outbox) {
        unflushed.add(outbox);
    }

    void flush() {
        while (!unflushed.isEmpty()) {
            unflushed.removeLast().flush();
        }
        pollMetMail = false;
    }

    /** A program may poll after every send, and must not get a parcel for each. */
    void flushIfDue() {
        if (unflushed.isEmpty()) {
            return;
        }
        long now = System.nanoTime();
        long sent = unflushed.size() == 1 ? unflushed.getFirst().sent() : -1;
        if (!pollMetMail) {
            pollMetMail = true;
            pollMetMailAt = now;
        } else if (now - pollMetMailAt >= POLL_FLUSH_NANOS || (sent >= 0 && sent == sentAtLastPoll)) {
            flush();
        }
        sentAtLastPoll = sent;
    }

    /** For a wait: says whether any mail came in. */
    boolean setAside() {
        boolean any = false;
        for (MailboxState<?> mailbox : mailboxes) {
            if (receiving != null || !mailbox.equals(serving)) {
                any |= mailbox.inbox().setAside();
            }
        }
        return any;
    }
}
