package io.jshmem.runtime.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.runtime.link.Buffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Notices the end of a thread that has mailboxes. If an exception ended it, or it leaves mail that nobody can now send or
 * take, the job fails. Otherwise it may simply have been done with them, so the other members are told, and fail the job only
 * if they wait for it.
 */
final class OwnerWatch implements Thread.UncaughtExceptionHandler {
    private static final int LONGEST_NAME = 200;

    final Owner owner = new Owner();

    private final PostOffice office;
    private final Thread.UncaughtExceptionHandler before;
    private boolean told;

    /** For the calling thread. */
    OwnerWatch(PostOffice office) {
        this.office = office;
        before = owner.thread.getUncaughtExceptionHandler();
        owner.thread.setUncaughtExceptionHandler(this);
    }

    void stop() {
        if (equals(owner.thread.getUncaughtExceptionHandler())) {
            owner.thread.setUncaughtExceptionHandler(before instanceof ThreadGroup ? null : before);
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable cause) {
        try {
            synchronized (office) {
                if (!owner.mailboxes.isEmpty()) {
                    fail(owner.mailboxes.iterator().next(), "has died of " + cause, cause);
                }
            }
        } finally {
            before.uncaughtException(thread, cause);
        }
    }

    /** For the progress thread, under the post office's lock. It takes the place of a thread that has ended. */
    void look() {
        if (owner.thread.isAlive()) {
            return;
        }
        for (MailboxState<?> mailbox : owner.mailboxes) {
            if (mailbox.sender.hasBuffered() || mailbox.inbox.flows.stream().anyMatch(MailFlow::hasMail)) {
                fail(mailbox, "has ended with mail left to send or to take", null);
                return;
            }
            if (!told) {
                sayFarewell(mailbox);
            }
        }
        told = true;
    }

    private void sayFarewell(MailboxState<?> mailbox) {
        String name = name();
        byte[] text = name.substring(0, Math.min(name.length(), LONGEST_NAME)).getBytes(UTF_8);
        for (int rank = 0; rank < mailbox.team.members().size(); rank++) {
            if (rank != mailbox.team.members().myRank()) {
                mailbox.inbox
                        .with(rank)
                        .send(
                                MailFlow.FAREWELL,
                                mailbox.inbox.epoch,
                                Buffer.of(MemorySegment.ofArray(text)),
                                text.length);
            }
        }
    }

    private void fail(MailboxState<?> mailbox, String what, @Nullable Throwable cause) {
        var _ = office.fail(
                "PE " + mailbox.myPe() + ": the thread of " + mailbox + ", " + name() + ", " + what
                        + ". Keep that thread alive until destroy().",
                cause);
    }

    private String name() {
        return owner.thread.getName().isEmpty() ? owner.thread.toString() : owner.thread.getName();
    }
}
