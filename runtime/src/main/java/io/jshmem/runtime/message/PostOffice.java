package io.jshmem.runtime.message;

import io.jshmem.memheap.Sizes;
import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.Buffering;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.rma.Streams;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A PE's mailboxes: it brings each its parcels, and makes every wait flush and set aside its thread's mail. */
public final class PostOffice implements Buffering {
    private static final int MOST_SENDERS_LISTED = 8;

    private final Links links;
    private final ProgressLoop waits;
    private final Streams streams;
    private final Backlog backlog;
    private final @Nullable Profile profile;
    private final Map<Long, MailboxState<?>> mailboxes = new ConcurrentHashMap<>();
    private final Map<Thread, Owner> owners = new ConcurrentHashMap<>();
    private final LongAdder sentByEnded = new LongAdder();
    private boolean opened;

    /** For the thread that serves the links. */
    private @Nullable MailboxState<?> lastServed;

    public PostOffice(
            Links links, ProgressLoop waits, Streams streams, long maxBacklogBytes, @Nullable Profile profile) {
        this.links = links;
        this.waits = waits;
        this.streams = streams;
        this.profile = profile;
        backlog = new Backlog(maxBacklogBytes);
        links.handle(Parcel.MAIL, this::bring);
    }

    /** Makes a mailbox for the calling thread, within a collective on {@code team}. */
    public <T> MailboxState<T> create(TeamState team, Format<T> format) {
        Postage postage = new Postage(
                team.nextOffspringId(),
                team.members(),
                links.loadFor(team.members().size()),
                links,
                profile);
        // Entered before the round, since a member that leaves it first may send at once.
        MailboxState<T> mailbox = enter(team, format, postage);
        try {
            team.voting().agree(Signature.of("newMailbox", format.fingerprint(), 0, 0));
        } catch (RuntimeException e) {
            end(mailbox);
            throw e;
        }
        mailbox.number(team.addOffspring());
        return mailbox;
    }

    /** Ends a team's mailboxes, within a collective on it. Returns what to throw for mail that nobody took. */
    public Optional<IllegalStateException> endAllOf(TeamState team) {
        List<String> losses = new ArrayList<>();
        for (MailboxState<?> mailbox : inOrder()) {
            if (mailbox.team().equals(team)) {
                countLossesAndEnd(mailbox, losses);
            }
        }
        return complaint(losses);
    }

    /** As {@link #endAllOf}, for every team, once all PEs are shutting down. */
    public Optional<IllegalStateException> endAll() {
        List<String> losses = new ArrayList<>();
        for (MailboxState<?> mailbox : inOrder()) {
            try (var _ = mailbox.team().begin(() -> "shutdown()")) {
                countLossesAndEnd(mailbox, losses);
            }
        }
        return complaint(losses);
    }

    /** Ends every mailbox without a word to the other PEs. */
    public void abandonAll() {
        mailboxes.values().forEach(this::end);
    }

    public long messagesSent() {
        long sent = sentByEnded.sum();
        for (MailboxState<?> mailbox : mailboxes.values()) {
            sent += mailbox.sent();
        }
        return sent;
    }

    /** For the hang report: whose mail this PE has no room for. Any thread may ask. */
    public String describeBacklog() {
        StringBuilder text = new StringBuilder();
        for (MailboxState<?> mailbox : inOrder()) {
            int[] ranks = mailbox.inbox().refused();
            if (ranks.length > 0) {
                String senders = Arrays.stream(ranks)
                        .limit(MOST_SENDERS_LISTED)
                        .mapToObj(rank ->
                                Integer.toString(mailbox.team().members().pe(rank)))
                        .collect(Collectors.joining(",", "", ranks.length > MOST_SENDERS_LISTED ? ",..." : ""));
                text.append("; ")
                        .append(mailbox)
                        .append(" takes no more from PE ")
                        .append(senders);
            }
        }
        return text.isEmpty()
                ? ""
                : text + ", as the mail set aside has reached runtime.mailbox.max-backlog, "
                        + Sizes.format(backlog.maxBytes());
    }

    @Override
    public void flush() {
        Owner owner = owner();
        if (owner != null) {
            owner.flush();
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

    ProgressLoop waits() {
        return waits;
    }

    Health health() {
        return streams.health();
    }

    synchronized void end(MailboxState<?> mailbox) {
        if (mailboxes.remove(mailbox.id(), mailbox)) {
            sentByEnded.add(mailbox.sent());
            Owner owner = mailbox.close();
            if (owner.mailboxes.isEmpty()) {
                owners.remove(owner.thread);
            }
        }
    }

    IllegalStateException complaint(String losses) {
        return new IllegalStateException("PE " + health().myPe() + ": " + losses
                + ". Take every message, by a receiver and drain() or by receive(), before its mailbox ends.");
    }

    static String describeLoss(long count, MailboxState<?> mailbox) {
        return count + (count == 1 ? " message of " : " messages of ") + mailbox + (count == 1 ? " was" : " were")
                + " never handled or received";
    }

    private synchronized <T> MailboxState<T> enter(TeamState team, Format<T> format, Postage postage) {
        if (!opened) {
            opened = true;
            links.open();
            waits.addBuffering(this);
            waits.add(this::setAside);
        }
        Owner owner = owners.computeIfAbsent(Thread.currentThread(), _ -> new Owner());
        MailboxState<T> mailbox =
                new MailboxState<>(this, owner, team, format, postage, backlog.new Account(), streams.patience());
        owner.mailboxes.add(mailbox);
        mailboxes.put(mailbox.id(), mailbox);
        return mailbox;
    }

    /** The same order on every PE, so that rounds on different teams cannot wait for one another. */
    private List<MailboxState<?>> inOrder() {
        List<MailboxState<?>> all = new ArrayList<>(mailboxes.values());
        if (all.size() > 1) {
            all.sort(Comparator.comparingLong(MailboxState::id));
        }
        return all;
    }

    private void countLossesAndEnd(MailboxState<?> mailbox, List<String> losses) {
        TeamVoting voting = mailbox.team().voting();
        voting.payload()[0] = mailbox.sent() - mailbox.inbox().taken();
        voting.agree(Signature.of("end of a mailbox", mailbox.id(), 0, 0), 1, (_, a, b) -> a + b);
        if (voting.payload()[0] != 0) {
            losses.add(describeLoss(voting.payload()[0], mailbox));
        }
        end(mailbox);
    }

    private Optional<IllegalStateException> complaint(List<String> losses) {
        return losses.isEmpty() ? Optional.empty() : Optional.of(complaint(String.join("; ", losses)));
    }

    private @Nullable Owner owner() {
        return owners.isEmpty() ? null : owners.get(Thread.currentThread());
    }

    private boolean setAside(WaitCause cause) {
        Owner owner = cause == WaitCause.TRANSPORT ? null : owner();
        return owner != null && owner.setAside();
    }

    /** A parcel for a mailbox that has ended is a late credit, or mail that its end has reported as lost. */
    private void bring(Parcel parcel) {
        long id = ParcelBytes.getLong(parcel.bytes(), MailFormat.MAILBOX);
        MailboxState<?> mailbox = lastServed;
        if (mailbox == null || mailbox.id() != id || mailbox.hasEnded()) {
            mailbox = mailboxes.get(id);
            lastServed = mailbox;
        }
        if (mailbox != null) {
            mailbox.bring(parcel);
        }
    }
}
