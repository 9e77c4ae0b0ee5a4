package io.jshmem.runtime.message;

import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.SideWork;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds out when all of a mailbox's messages have been handled, those that receivers send too. In each round the members
 * sum how many they have sent and handled. Both counts only grow, and no message is handled before it is sent. So once
 * one round's handled equals the next round's sent, nothing was under way between the two, and nothing can start again.
 */
final class Drains implements SideWork {
    private static final int SENT = 0;
    private static final int HANDLED = 1;
    private static final int FAILURES = 2;
    private static final int UNRECEIVED = 3;
    private static final int WORDS = 4;

    private final MailboxState<?> mailbox;
    private final PostOffice office;
    private final Owner owner;
    private long sentByLastDrain;
    private @Nullable Throwable failure;

    Drains(MailboxState<?> mailbox, PostOffice office, Owner owner) {
        this.mailbox = mailbox;
        this.office = office;
        this.owner = owner;
    }

    /** Returns how many messages all members have sent since the last drain. */
    long drain(boolean ends) {
        String method = ends ? "destroy" : "drain";
        TeamState team = mailbox.team();
        try (var _ = team.begin(() -> method + "() of " + mailbox.shortName())) {
            long[] sums = takeRounds(Signature.of(method, mailbox.id(), 0, 0));
            long sent = sums[SENT] - sentByLastDrain;
            sentByLastDrain = sums[SENT];
            mailbox.inbox().nextEpoch();
            if (ends) {
                office.end(mailbox);
            }
            if (sums[FAILURES] > 0) {
                Throwable own = failure;
                failure = null;
                team.voting().succeedOrFailTogether(own);
            }
            if (ends && sums[UNRECEIVED] > 0) {
                throw office.complaint(PostOffice.describeLoss(sums[UNRECEIVED], mailbox));
            }
            return sent;
        }
    }

    @Override
    public boolean isDue() {
        return mailbox.hasReceiver() && mailbox.hasWork();
    }

    /** A receiver's exception waits for the drain's end. After a mismatch, it waits for that of the next. */
    @Override
    public void run() {
        try {
            mailbox.handleArrived();
        } catch (Throwable e) {
            office.health().check();
            failure = failure == null ? e : failure;
        }
        if (!mailbox.hasWork()) {
            office.waits().flush();
        }
    }

    private long[] takeRounds(long signature) {
        TeamVoting voting = mailbox.team().voting();
        Inbox inbox = mailbox.inbox();
        long[] payload = voting.payload();
        owner.serving = mailbox.hasReceiver() ? mailbox : null;
        try {
            long handledBefore = -1;
            while (true) {
                settle();
                payload[SENT] = mailbox.sent();
                payload[HANDLED] = mailbox.hasReceiver() ? inbox.taken() : inbox.arrived();
                payload[FAILURES] = failure == null ? 0 : 1;
                payload[UNRECEIVED] = inbox.arrived() - inbox.taken();
                voting.agree(signature, WORDS, (_, a, b) -> a + b, this);
                if (payload[SENT] == handledBefore) {
                    return payload.clone();
                }
                handledBefore = payload[HANDLED];
            }
        } finally {
            owner.serving = null;
        }
    }

    /**
     * Does all that this member can before the next round. Mail that is stuck, here or on its way out, makes it wait: that
     * shows in the hang report, as rounds that spin for ever would not.
     */
    private void settle() {
        office.health().check();
        office.waits().progress(WaitCause.MAIL);
        while (isDue()) {
            run();
        }
        office.waits().flush();
        Sender<?> sender = mailbox.sender();
        BooleanSupplier settled =
                () -> sender.firstOwedCredit() < 0 && !mailbox.inbox().isHolding();
        if (!settled.getAsBoolean()) {
            Supplier<String> description = () -> {
                int rank = sender.firstOwedCredit();
                return (rank < 0
                                ? "room"
                                : "room to send to PE "
                                        + mailbox.team().members().pe(rank)) + " in drain() of " + mailbox;
            };
            office.waits()
                    .await(new MailWait(
                            settled, description, !mailbox.team().topology().isOneGroup(), this));
        }
    }
}
