package io.jshmem.runtime.message;

import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.Wait;
import java.util.function.BooleanSupplier;

/** Mailboxes of one thread whose receivers run in the same calls: one alone, a service's two, or those of a drain. */
public final class Receivers {
    /** More parcels than a ring holds, but for tiny ones. */
    private static final int MOST_POLLS = 16;

    final MailboxState<?>[] mailboxes;
    private final PostOffice office;
    private final Owner owner;

    public Receivers(MailboxState<?>... mailboxes) {
        this.mailboxes = mailboxes.clone();
        office = mailboxes[0].office;
        owner = mailboxes[0].owner;
    }

    /** Handles what has arrived, and returns how many messages. */
    public int poll() {
        mailboxes[0].requireOutsideReceivers("poll");
        office.waits.flushIfDue();
        serve(true);
        try {
            office.waits.idle();
            return (int) Math.min(collectAndRun(), Integer.MAX_VALUE);
        } finally {
            serve(false);
        }
    }

    /** Handles mail until a member's answer is among it. An interrupt ends the wait. */
    public void runUntil(BooleanSupplier answered, int rank) {
        MailFlow flow = mailboxes[0].inbox.with(rank);
        Wait anyMail = new Wait() {
            @Override
            public boolean isOver() {
                flow.link.poll();
                return isDue();
            }

            @Override
            public WaitCause cause() {
                return WaitCause.MAIL;
            }

            @Override
            public boolean crossesNetwork() {
                return flow.crossesNetwork();
            }

            @Override
            public boolean needsPollers() {
                return flow.needsPollers();
            }

            @Override
            public String describe() {
                return "the answer of PE " + flow.link.pe() + " to a call of " + mailboxes[0];
            }
        };
        serve(true);
        try {
            while (!answered.getAsBoolean()) {
                office.waits.flush();
                office.waits.await(anyMail, Long.MAX_VALUE, true);
                run();
            }
        } finally {
            serve(false);
        }
    }

    /** For a send that has filled a parcel. */
    void runUntilCaughtUp(Outbox outbox) {
        serve(true);
        try {
            office.waits.progress(WaitCause.MAIL);
            collectAndRun();
            while (outbox.isBehind()) {
                office.waits.await(outbox);
                run();
            }
        } finally {
            serve(false);
        }
    }

    /** Says whether the waits that follow run the receivers, so that their mail need not be set aside. */
    void serve(boolean served) {
        for (MailboxState<?> mailbox : mailboxes) {
            mailbox.served = served && mailbox.hasReceiver();
        }
    }

    boolean isDue() {
        for (MailboxState<?> mailbox : mailboxes) {
            if (mailbox.hasReceiver() && mailbox.inbox.next() != null) {
                return true;
            }
        }
        return false;
    }

    /** A receiver's exception passes through. */
    long run() {
        long handled = 0;
        for (MailboxState<?> mailbox : mailboxes) {
            if (mailbox.hasReceiver() && mailbox.inbox.listed() > 0) {
                owner.receiving = mailbox;
                try {
                    handled += mailbox.reader.handleArrived();
                } finally {
                    owner.receiving = null;
                    if (mailbox.answers != null) {
                        owner.flush(mailbox.answers);
                    }
                }
            }
        }
        return handled;
    }

    private long collectAndRun() {
        int polls = 0;
        while (polls < MOST_POLLS && office.links.serveNow()) {
            polls++;
        }
        return run();
    }
}
