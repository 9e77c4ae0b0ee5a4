package io.jshmem.runtime.message;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A thread that has made mailboxes, and which of them have work for its next wait. Idle ones cost it nothing. */
final class Owner {
    /** A loop of polls flushes this long after it first met buffered mail, or at once if nothing is being added. */
    private static final long POLL_FLUSH_NANOS = 500_000;

    final Thread thread = Thread.currentThread();

    /** Under the post office's lock. */
    final Set<MailboxState<?>> mailboxes = new LinkedHashSet<>();

    /** The mailbox whose receiver is running. */
    @Nullable
    MailboxState<?> receiving;

    /** Whether its last mailbox has ended. The thread's next one gets a new owner. */
    volatile boolean retired;

    private final ArrayList<Outbox> unflushed = new ArrayList<>();
    private boolean pollMetMail;
    private long pollMetMailAt;
    private long sentAtLastPoll;

    /** The flows whose senders are short of credit. Any thread adds, under this queue's lock. */
    private final ArrayDeque<MailFlow> pressing = new ArrayDeque<>();

    private volatile int pressingCount;

    void mustFlush(Outbox outbox) {
        unflushed.add(outbox);
    }

    void flush() {
        while (!unflushed.isEmpty()) {
            unflushed.removeLast().flush();
        }
        pollMetMail = false;
    }

    void flush(MailboxState<?> only) {
        for (int i = unflushed.size() - 1; i >= 0; i--) {
            Outbox outbox = unflushed.get(i);
            if (outbox.mailbox.equals(only)) {
                unflushed.set(i, unflushed.getLast());
                unflushed.removeLast();
                outbox.flush();
            }
        }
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

    void mustSetAside(MailFlow flow) {
        synchronized (pressing) {
            pressing.add(flow);
            pressingCount = pressing.size();
        }
    }

    /** For a wait: says whether any mail was set aside. */
    boolean setAside() {
        boolean any = false;
        for (int left = pressingCount; left > 0; left--) {
            MailFlow flow;
            synchronized (pressing) {
                flow = pressing.poll();
                pressingCount = pressing.size();
            }
            if (flow == null || flow.mailbox().hasEnded()) {
                continue;
            }
            if (flow.isBeingRead()) {
                mustSetAside(flow);
            } else {
                flow.setAside();
                any = true;
            }
        }
        return any;
    }
}
