package io.jshmem.runtime.team;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.CollectiveMismatchException;
import io.jshmem.ShmemException;
import io.jshmem.memheap.Voting;
import io.jshmem.runtime.profile.CallSite;
import io.jshmem.runtime.progress.SideWork;
import java.lang.foreign.MemorySegment;
import java.util.function.IntUnaryOperator;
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

    private final TeamState team;
    private final Members members;
    private final TeamScratch scratch;
    private final Ballot ballot = new Ballot();
    private @Nullable Rounds rounds;
    private @Nullable Stages stages;
    private @Nullable SideWork sideWork;

    TeamVoting(TeamState team, TeamScratch scratch) {
        this.team = team;
        this.members = team.members();
        this.scratch = scratch;
    }

    /** This member's words for the next round, and the combined ones after it. */
    public long[] payload() {
        return ballot.payload;
    }

    /** Evaluates an argument that may be bad. If it is, the members learn that in place of their next agreement. */
    public <T> T checked(Supplier<T> argument) {
        try {
            return argument.get();
        } catch (RuntimeException e) {
            throw reject(e);
        }
    }

    /** Takes part in the next round as a member whose arguments are bad, and returns {@code problem} to throw. */
    public RuntimeException reject(RuntimeException problem) {
        if (!round(REJECTED, 0, OR)) {
            compareCalls(REJECTED, " with a bad argument (" + problem.getMessage() + ")");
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
            throw new CollectiveMismatchException(compareCalls(signature, ""));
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
            throw new CollectiveMismatchException(compareCalls(signature, ""));
        }
    }

    /** As {@link #agree(long, int, Ballot.Combiner)}, in a team that {@link TeamState#carriesRiders}. */
    public void agreeWithRider(long signature, int words, Ballot.Combiner combiner, Rider rider) {
        if (!round(signature, words, combiner, rider)) {
            throw new CollectiveMismatchException(compareCalls(signature, ""));
        }
    }

    public void agreeWithRider(long signature, Rider rider) {
        agreeWithRider(signature, 0, OR, rider);
    }

    public Stages stages() {
        if (stages == null) {
            stages = new Stages(rounds());
        }
        return stages;
    }

    /** Ends a collective on all members or on none: one with a {@code failure} throws it, and the others quote it. */
    public void succeedOrFailTogether(@Nullable Throwable failure) {
        String first = vote(failure == null ? null : failure.toString(), false).failure();
        switch (failure) {
            case null -> {}
            case RuntimeException unchecked -> throw unchecked;
            case Error error -> throw error;
            default -> throw new ShmemException(failure.toString(), failure);
        }
        if (first != null) {
            throw new CollectiveMismatchException("PE " + members.pe(members.myRank()) + ": " + team.call()
                    + " on team " + team.name() + " failed " + first);
        }
    }

    /** Takes a round between the steps of a collective. */
    public void sync() {
        agree(SYNC);
    }

    /** As {@link #sync()}, but hides the round's latency behind local work that no other member waits for. */
    public void syncDuring(Runnable work) {
        ballot.begin(SYNC, 0, OR);
        rounds().cast(ballot);
        work.run();
        rounds().conclude(ballot, null);
    }

    /** Agrees, and leaves {@code value} for {@link #offersOf} until the next round. */
    public void agreeAndOffer(long signature, long value) {
        payload()[0] = value;
        agree(signature, 1, OR);
    }

    /** The first payload word that each of {@code count} members brought to the last round. */
    public long[] offersOf(int count, IntUnaryOperator ranks) {
        return scratch.readWords(count, ranks, (long) (rounds().lastBallot() + Ballot.PAYLOAD) * Long.BYTES, 1);
    }

    /** Leaves up to one number more than there are members, for {@link #tableEntries} after the next round. */
    public void offerTable(long[] numbers) {
        MemorySegment.copy(numbers, 0, scratch.own(), JAVA_LONG, scratch.table(), numbers.length);
    }

    /** Entries {@code index} and {@code index + 1} of every member's table. */
    public long[] tableEntries(int index) {
        return scratch.readWords(members.size(), rank -> rank, scratch.table() + (long) index * Long.BYTES, 2);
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
        if (failure != null) {
            scratch.writeNote(failure);
        }
        agree(signature, 2, MAX);
        boolean anyFlag = payload[0] != 0;
        if (payload[1] == 0) {
            return new Verdict(null, anyFlag);
        }
        int rank = members.size() - (int) payload[1];
        String first = "on PE " + members.pe(rank) + ", " + scratch.readNote(rank);
        sync();
        return new Verdict(first, anyFlag);
    }

    @Nullable
    SideWork sideWork() {
        return sideWork;
    }

    /** Gives the scratch back after the team's last round. */
    void close() {
        rounds().leave();
        scratch.giveBack();
    }

    private boolean round(long signature, int words, Ballot.Combiner combiner) {
        return round(signature, words, combiner, null);
    }

    private boolean round(long signature, int words, Ballot.Combiner combiner, @Nullable Rider rider) {
        ballot.begin(signature, words, combiner);
        rounds().cast(ballot);
        rounds().conclude(ballot, rider);
        return ballot.isAgreed();
    }

    /** Made on first use, so that a team which takes no round fetches no keys. */
    private Rounds rounds() {
        if (rounds == null) {
            rounds = new Rounds(scratch, team);
        }
        return rounds;
    }

    /**
     * Finds the first member whose call is not member 0's, and describes both. All members know of the mismatch, so they
     * take these further rounds together.
     */
    private String compareCalls(long signature, String remark) {
        scratch.writeNote(team.call() + CallSite.of(Thread.currentThread()) + remark);
        long[] payload = payload();
        payload[0] = members.myRank() == 0 ? signature : 0;
        agree(SYNC, 1, OR);
        payload[0] = signature == payload[0] ? 0 : members.size() - members.myRank();
        agree(SYNC, 1, MAX);
        int odd = members.size() - (int) payload[0];
        String text = "Collective mismatch on team " + team.name() + ": PE " + members.pe(0) + " is in "
                + scratch.readNote(0) + ", PE " + members.pe(odd) + " in " + scratch.readNote(odd) + ".";
        sync();
        return text;
    }
}
