package io.jshmem.runtime.message;

import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.SideWork;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds out when all of some mailboxes' messages have been handled, those that receivers send too. In each round the members
 * sum how many they have sent and handled. Both counts only grow, and no message is handled before it is sent. So once
 * one round's handled equals the next round's sent, nothing was under way between the two, and nothing can start again.
 */
public final class Drains implements SideWork {
    private static final int SENT = 0;
    private static final int HANDLED = 1;
    private static final int FAILURES = 2;
    private static final int UNRECEIVED = 3;
    private static final int SENT_SINCE_LAST = 4;
    private static final int WORDS = 5;

    private final Receivers receivers;
    private final MailboxState<?>[] mailboxes;
    private final PostOffice office;
    private final TeamState team;

    private Drains(Receivers receivers) {
        this.receivers = receivers;
        mailboxes = receivers.mailboxes;
        office = mailboxes[0].office;
        team = mailboxes[0].team;
    }

    /** Returns how many messages all members have sent since the last drain. */
    public static long drain(Receivers receivers) {
        return new Drains(receivers).run("drain", false, () -> {});
    }

    public static void destroy(Receivers receivers) {
        new Drains(receivers).run("destroy", true, () -> {});
    }

    public static long drainAll(MailboxState<?>[] mailboxes) {
        Runnable check = () -> {
            for (int i = 1; i < mailboxes.length; i++) {
                mailboxes[i].requireUsable("drainAll");
                boolean twice = Arrays.asList(mailboxes).indexOf(mailboxes[i]) < i;
                if (twice || !mailboxes[i].team.equals(mailboxes[0].team)) {
                    throw new IllegalArgumentException("PE " + mailboxes[0].myPe() + ": drainAll names "
                            + mailboxes[i] + (twice ? " twice" : " after " + mailboxes[0])
                            + ". Give each mailbox once, and all of one team.");
                }
            }
        };
        return new Drains(new Receivers(mailboxes)).run("drainAll", false, check);
    }

    @Override
    public boolean isDue() {
        for (MailboxState<?> mailbox : mailboxes) {
            MailFlow ended = mailbox.inbox.ended(1);
            if (ended != null) {
                throw mailbox.ownerEnded(ended);
            }
        }
        return receivers.isDue();
    }

    /**
     * A receiver's exception waits for the drain's end, or after a mismatch for that of the next. A full heap would fail
     * every further message, each after a full collection, so it fails the job.
     */
    @Override
    public void run() {
        try {
            receivers.run();
        } catch (OutOfMemoryError e) {
            office.health.broke(e);
            throw e;
        } catch (Throwable e) {
            office.health.check();
            mailboxes[0].failNextDrain(e);
        }
        if (!receivers.isDue()) {
            office.waits.flush();
        }
    }

    private long run(String method, boolean ends, Runnable check) {
        mailboxes[0].requireOutsideReceivers(method);
        Supplier<String> call = () -> method + "() of "
                + Arrays.stream(mailboxes)
                        .map(MailboxState::shortName)
                        .distinct()
                        .collect(Collectors.joining(", "));
        try (var _ = team.enter(call, check)) {
            long[] sums = takeRounds(method);
            Throwable own = failure();
            for (MailboxState<?> mailbox : mailboxes) {
                mailbox.sentByLastDrain = mailbox.sender.sent();
                mailbox.inbox.epoch++;
                mailbox.failure = null;
                if (ends) {
                    office.end(mailbox);
                }
            }
            if (sums[FAILURES] > 0) {
                team.voting().succeedOrFailTogether(own);
            }
            if (ends && sums[UNRECEIVED] > 0) {
                throw office.complaint(PostOffice.describeLoss(sums[UNRECEIVED], mailboxes[0]));
            }
            return sums[SENT_SINCE_LAST];
        }
    }

    private long[] takeRounds(String method) {
        long ports = 0;
        for (MailboxState<?> mailbox : mailboxes) {
            ports = Signature.mix(ports, mailbox.port);
        }
        TeamVoting voting = team.voting();
        long[] payload = voting.payload();
        receivers.serve(true);
        try {
            for (long handledBefore = -1; ; handledBefore = payload[HANDLED]) {
                office.health.check();
                office.waits.progress(WaitCause.MAIL);
                while (isDue()) {
                    run();
                }
                office.waits.flush();
                count(payload);
                voting.agree(Signature.of(method, ports, 0, 0), WORDS, (_, a, b) -> a + b, this);
                if (payload[SENT] == handledBefore) {
                    return payload.clone();
                }
            }
        } finally {
            receivers.serve(false);
        }
    }

    private void count(long[] payload) {
        Arrays.fill(payload, 0);
        for (MailboxState<?> mailbox : mailboxes) {
            long sent = mailbox.sender.sent();
            long taken = mailbox.inbox.taken;
            long handled = mailbox.hasReceiver() ? taken : mailbox.inbox.arrived();
            payload[SENT] += sent;
            payload[HANDLED] += handled;
            payload[UNRECEIVED] += handled - taken;
            payload[SENT_SINCE_LAST] += sent - mailbox.sentByLastDrain;
        }
        payload[FAILURES] = failure() == null ? 0 : 1;
    }

    private @Nullable Throwable failure() {
        for (MailboxState<?> mailbox : mailboxes) {
            if (mailbox.failure != null) {
                return mailbox.failure;
            }
        }
        return null;
    }
}
