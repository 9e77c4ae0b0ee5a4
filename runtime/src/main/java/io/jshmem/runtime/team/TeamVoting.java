package io.jshmem.runtime.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.CollectiveMismatchException;
import io.jshmem.ShmemException;
import io.jshmem.memheap.Voting;
import io.jshmem.runtime.link.ArrayBuffer;
import io.jshmem.runtime.profile.CallSite;
import io.jshmem.runtime.progress.RemoteFailure;
import io.jshmem.runtime.progress.SideWork;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a team decides in its rounds: that all members are in the same call, what their words add up to, and whether one
 * of them failed. Only the thread whose turn it is may call.
 */
public final class TeamVoting implements Voting {
    private static final long SYNC = Signature.of("a later step", 0, 0, 0);
    private static final long REJECTED = Signature.of("bad arguments", 0, 0, 0);
    private static final Ballot.Combiner MAX = (_, a, b) -> Math.max(a, b);
    private static final Ballot.Combiner OR = (_, a, b) -> a | b;
    private static final int LONGEST_QUOTE = 2000;

    private final TeamState team;
    private final Members members;
    private final Ballot ballot = new Ballot();
    private @Nullable Rounds rounds;
    private @Nullable SideWork sideWork;

    TeamVoting(TeamState team) {
        this.team = team;
        this.members = team.members();
    }

    /** This member's words for the next round, and the combined ones after it. */
    public long[] payload() {
        return ballot.payload;
    }

    public Attachments attachments() {
        return rounds().attachments;
    }

    /** Evaluates an argument that may be bad, or too large for the heap. If so, the members learn that in their next round. */
    public <T> T checked(Supplier<T> argument) {
        try {
            return argument.get();
        } catch (RuntimeException e) {
            throw reject(e);
        } catch (Error e) {
            throw reject(e);
        }
    }

    /** Takes part in the next round as a member whose arguments are bad, and returns {@code problem} to throw. */
    public <E extends Throwable> E reject(E problem) {
        attachments().open(0, null);
        if (!round(REJECTED, 0, OR)) {
            var _ = compareCalls(REJECTED, problem);
        }
        return problem;
    }

    /** Takes a round, and throws on all members unless they have the same signature. */
    public void agree(long signature) {
        agree(signature, 0, OR);
    }

    /** Also combines the first {@code words} of the {@link #payload()}. */
    public void agree(long signature, int words, Ballot.Combiner combiner) {
        if (!round(signature, words, combiner)) {
            throw compareCalls(signature, null);
        }
    }

    /** As {@link #agree(long, int, Ballot.Combiner)}, and runs {@code work} whenever it is due while the round waits. */
    public void agree(long signature, int words, Ballot.Combiner combiner, SideWork work) {
        boolean agreed;
        sideWork = work;
        try {
            agreed = round(signature, words, combiner);
        } finally {
            sideWork = null;
        }
        if (!agreed) {
            throw compareCalls(signature, null);
        }
    }

    /** Agrees, and returns the root's {@code word}. */
    public long agreeOn(long signature, long word, int root) {
        payload()[0] = members.myRank() == root ? word : 0;
        agree(signature, 1, OR);
        return payload()[0];
    }

    /** Agrees, and returns all members' words in their order. */
    public long[] agreeAndGather(long signature, long... words) {
        long[] all = checked(() -> new long[words.length * members.size()]);
        System.arraycopy(words, 0, payload(), 0, words.length);
        agree(signature, words.length, OR);
        gather(words, all);
        return all;
    }

    /** After a round in which our payload started with {@code words}: fills {@code all} with every member's. */
    public void gather(long[] words, long[] all) {
        int each = words.length;
        if (team.topology().allReadAll()) {
            Arrays.setAll(all, i -> rounds().wordOf(i / each, i % each));
            return;
        }
        System.arraycopy(words, 0, all, members.myRank() * each, each);
        team.stream(() -> team.links()
                .allGather(
                        members.size(),
                        members.myRank(),
                        rank -> rank,
                        ArrayBuffer.of(all),
                        rank -> (long) rank * each * Long.BYTES));
    }

    /** Takes a round between the steps of a collective. */
    public void sync() {
        agree(SYNC);
    }

    /** Ends a collective on all members or on none: one with a {@code failure} throws it, and the others quote it. */
    public void succeedOrFailTogether(@Nullable Throwable failure) {
        succeedOrFailTogether(failure, null);
    }

    /** Hides that round's latency behind local work which cannot fail, and which no other member waits for. */
    public void succeedOrFailTogether(@Nullable Throwable failure, @Nullable Runnable meanwhile) {
        payload()[0] = 0;
        payload()[1] = failure == null ? 0 : members.size() - members.myRank();
        ballot.begin(SYNC, 2, MAX);
        rounds().cast(ballot);
        if (meanwhile != null) {
            meanwhile.run();
        }
        rounds().conclude(ballot);
        if (!ballot.isAgreed()) {
            throw compareCalls(SYNC, null);
        }
        if (payload()[1] != 0) {
            throwTogether(members.size() - (int) payload()[1], failure);
        }
    }

    @Override
    public Verdict vote(@Nullable String failure, boolean flag) {
        return vote(SYNC, failure, flag);
    }

    /** A vote that also checks that the members have the same signature. */
    public Verdict vote(long signature, @Nullable String failure, boolean flag) {
        long[] payload = payload();
        payload[0] = flag ? 1 : 0;
        payload[1] = failure == null ? 0 : members.size() - members.myRank();
        agree(signature, 2, MAX);
        boolean anyFlag = payload[0] != 0;
        if (payload[1] == 0) {
            return new Verdict(null, anyFlag);
        }
        int rank = members.size() - (int) payload[1];
        return new Verdict("on PE " + members.pe(rank) + ", " + textOf(rank, () -> String.valueOf(failure)), anyFlag);
    }

    @Nullable
    SideWork sideWork() {
        return sideWork;
    }

    /** Waits until our slot may be reused, after the team's last round. */
    void close() {
        rounds().leave();
    }

    private boolean round(long signature, int words, Ballot.Combiner combiner) {
        Rounds ours = rounds();
        ballot.begin(signature, words, combiner);
        ours.cast(ballot);
        ours.conclude(ballot);
        return ballot.isAgreed();
    }

    /** Made on first use, so that a team which takes no round fetches no keys. */
    private Rounds rounds() {
        if (rounds == null) {
            rounds = new Rounds(team);
        }
        return rounds;
    }

    private void throwTogether(int first, @Nullable Throwable own) {
        String quote = textOf(first, () -> quote(String.valueOf(own)));
        RemoteFailure cause = failureOf(first, own);
        switch (own) {
            case null -> {}
            case RuntimeException unchecked -> throw unchecked;
            case Error error -> throw error;
            default -> throw new ShmemException(own.toString(), own);
        }
        throw mismatch(
                "PE " + members.pe(members.myRank()) + ": " + team.call() + " on team " + team.name() + " failed on PE "
                        + members.pe(first) + ", " + quote,
                cause);
    }

    /**
     * Finds the first member whose call is not member 0's, and describes both. All members know of the mismatch, so they
     * take these further rounds together.
     */
    private CollectiveMismatchException compareCalls(long signature, @Nullable Throwable problem) {
        long first = agreeOn(SYNC, signature, 0);
        long[] payload = payload();
        payload[0] = signature == first ? 0 : members.size() - members.myRank();
        payload[1] = problem == null ? 0 : members.size() - members.myRank();
        agree(SYNC, 2, MAX);
        int odd = members.size() - (int) payload[0];
        int rejecter = members.size() - (int) payload[1];
        Supplier<String> call = () -> team.call()
                + CallSite.of(Thread.currentThread())
                + (problem == null
                        ? ""
                        : problem instanceof Error
                                ? ", which met " + problem
                                : " with a bad argument (" + quote(String.valueOf(problem.getMessage())) + ")");
        String text = "Collective mismatch on team " + team.name() + ": PE " + members.pe(0) + " is in "
                + textOf(0, call) + ", PE " + members.pe(odd) + " in " + textOf(odd, call) + ".";
        return mismatch(text, rejecter < members.size() ? failureOf(rejecter, problem) : null);
    }

    private RemoteFailure failureOf(int rank, @Nullable Throwable own) {
        String trace = textOf(rank, () -> own == null ? "" : RemoteFailure.traceOf(own));
        return new RemoteFailure(members.pe(rank), trace, team.services().health());
    }

    private static CollectiveMismatchException mismatch(String text, @Nullable RemoteFailure cause) {
        CollectiveMismatchException mismatch = new CollectiveMismatchException(text);
        if (cause != null) {
            mismatch.initCause(cause);
        }
        return mismatch;
    }

    /** Returns one member's text on all. */
    private String textOf(int rank, Supplier<String> ours) {
        try {
            byte[] @Nullable [] frame = new byte[1][];
            frame[0] = members.myRank() == rank ? ours.get().getBytes(UTF_8) : null;
            new Frames(team, _ -> {}).broadcast(frame, rank);
            byte[] text = frame[0];
            return text == null ? "(no heap was left for the reason)" : new String(text, UTF_8);
        } catch (RuntimeException | Error e) {
            throw team.abandon(e);
        }
    }

    private static String quote(String text) {
        return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    }
}
