package io.jshmem.runtime.message;

import io.jshmem.ShmemException;
import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.Buffering;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.rma.DelayBudget;
import io.jshmem.runtime.rma.Streams;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A PE's mailboxes, from their making to their end. It makes every wait flush and set aside its thread's mail. */
public final class PostOffice implements Buffering {
    private static final long WATCH_NANOS = 500_000_000;

    final Links links;
    final ProgressLoop waits;
    final Health health;
    final Backlog backlog;
    final @Nullable DelayBudget delays;
    final @Nullable Profile profile;

    private final Map<Thread, OwnerWatch> owners = new ConcurrentHashMap<>();

    /** Spares most calls the map. Threads write it without a lock, as each checks that it is its own. */
    private @Nullable Owner lastOwner;

    // Under this office's lock.
    /** In the same order on every PE, so that rounds on different teams cannot wait for one another. */
    private final Map<Long, MailboxState<?>> mailboxes = new TreeMap<>();

    private long sentByEnded;
    private boolean opened;
    private long lastWatch = System.nanoTime();

    public PostOffice(Links links, ProgressLoop waits, Streams streams, MailLimits limits, @Nullable Profile profile) {
        this.links = links;
        this.waits = waits;
        this.profile = profile;
        health = streams.health();
        delays = streams.delays();
        backlog = new Backlog(this, limits);
    }

    /** Makes a mailbox for the calling thread, within a collective on {@code team}. All members pass the same {@code use}. */
    public <T> MailboxState<T> create(TeamState team, Format<T> format, long use) {
        // Entered before the round, since a member that leaves it first may send at once.
        MailboxState<T> mailbox = team.voting().checked(() -> enter(team, format));
        try {
            team.voting().agree(Signature.of("newMailbox", format.fingerprint(), use, 0));
        } catch (RuntimeException e) {
            end(mailbox);
            throw e;
        }
        mailbox.number = team.addOffspring();
        return mailbox;
    }

    /** Ends a team's mailboxes, within a collective on it. Returns what to throw for mail that nobody took. */
    public Optional<IllegalStateException> endAllOf(TeamState team) {
        List<String> losses = new ArrayList<>();
        for (MailboxState<?> mailbox : inOrder()) {
            if (mailbox.team.equals(team)) {
                countLossesAndEnd(mailbox, losses);
            }
        }
        return complaint(losses);
    }

    /** As {@link #endAllOf}, for every team, once all PEs are shutting down. */
    public Optional<IllegalStateException> endAll() {
        List<String> losses = new ArrayList<>();
        for (MailboxState<?> mailbox : inOrder()) {
            try (var _ = mailbox.team.begin(() -> "shutdown()")) {
                countLossesAndEnd(mailbox, losses);
            }
        }
        return complaint(losses);
    }

    /** Ends every mailbox without a word to the other PEs. */
    public void abandonAll() {
        inOrder().forEach(this::end);
        backlog.close();
    }

    public synchronized long messagesSent() {
        long sent = sentByEnded;
        for (MailboxState<?> mailbox : mailboxes.values()) {
            sent += mailbox.sender.sent();
        }
        return sent;
    }

    public long spilledBytes() {
        return backlog.spilledBytes();
    }

    @Override
    public void flush() {
        Owner owner = owner();
        if (owner != null) {
            owner.flush();
        }
    }

    @Override
    public void flushIfDue() {
        Owner owner = owner();
        if (owner != null) {
            owner.flushIfDue();
        }
    }

    @Override
    public void requireCollectiveAllowed(Supplier<String> call) {
        Owner owner = owner();
        MailboxState<?> receiving = owner == null ? null : owner.receiving;
        if (receiving != null) {
            throw receiving.refusalInReceiver(call.get());
        }
    }

    /** Ends a mailbox on this member alone. */
    public synchronized void end(MailboxState<?> mailbox) {
        if (mailboxes.remove(mailbox.port, mailbox)) {
            sentByEnded += mailbox.sender.sent();
            mailbox.close();
            mailbox.owner.mailboxes.remove(mailbox);
            OwnerWatch watch = mailbox.owner.mailboxes.isEmpty() ? owners.remove(mailbox.owner.thread) : null;
            if (watch != null) {
                watch.owner.retired = true;
                watch.stop();
            }
        }
    }

    /** Fails the job, and returns what to throw. */
    ShmemException fail(String message, @Nullable Throwable cause) {
        ShmemException failure = new ShmemException(message, cause);
        health.failJob(failure);
        return failure;
    }

    IllegalStateException complaint(String losses) {
        return new IllegalStateException("PE " + health.myPe() + ": " + losses
                + ". Take every message, by a receiver and drain() or by receive(), before its mailbox ends.");
    }

    static String describeLoss(long count, MailboxState<?> mailbox) {
        return count + (count == 1 ? " message of " : " messages of ") + mailbox + (count == 1 ? " was" : " were")
                + " never handled or received";
    }

    private synchronized <T> MailboxState<T> enter(TeamState team, Format<T> format) {
        if (!opened) {
            opened = true;
            links.assign(this::watchOwners);
            links.serveInBackground();
            waits.addBuffering(this);
            waits.add(this::setAside);
        }
        Owner owner = owners.computeIfAbsent(Thread.currentThread(), _ -> new OwnerWatch(this)).owner;
        MailboxState<T> mailbox = new MailboxState<>(this, owner, team, format);
        owner.mailboxes.add(mailbox);
        mailboxes.put(mailbox.port, mailbox);
        links.listen(mailbox.port, mailbox.inbox::open);
        return mailbox;
    }

    private long watchOwners(long now) {
        if (now - lastWatch >= WATCH_NANOS / 2) {
            lastWatch = now;
            synchronized (this) {
                owners.values().forEach(OwnerWatch::look);
            }
        }
        return WATCH_NANOS;
    }

    private synchronized List<MailboxState<?>> inOrder() {
        return List.copyOf(mailboxes.values());
    }

    private void countLossesAndEnd(MailboxState<?> mailbox, List<String> losses) {
        TeamVoting voting = mailbox.team.voting();
        voting.payload()[0] = mailbox.sender.sent() - mailbox.inbox.taken;
        voting.agree(Signature.of("end of a mailbox", mailbox.port, 0, 0), 1, (_, a, b) -> a + b);
        if (voting.payload()[0] != 0) {
            losses.add(describeLoss(voting.payload()[0], mailbox));
        }
        end(mailbox);
    }

    private Optional<IllegalStateException> complaint(List<String> losses) {
        return losses.isEmpty() ? Optional.empty() : Optional.of(complaint(String.join("; ", losses)));
    }

    private @Nullable Owner owner() {
        Owner last = lastOwner;
        if (last != null && last.thread.equals(Thread.currentThread()) && !last.retired) {
            return last;
        }
        OwnerWatch watch = owners.get(Thread.currentThread());
        if (watch == null) {
            return null;
        }
        lastOwner = watch.owner;
        return watch.owner;
    }

    private boolean setAside(WaitCause cause) {
        Owner owner = cause == WaitCause.TRANSPORT ? null : owner();
        return owner != null && owner.setAside();
    }
}
