package io.jshmem.runtime.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.CollectiveMismatchException;
import io.jshmem.memheap.Agreement;
import io.jshmem.runtime.job.Health;
import io.jshmem.runtime.profile.FlightEvents;
import io.jshmem.runtime.team.Ballot.Combiner;
import io.jshmem.runtime.wait.CallSite;
import io.jshmem.runtime.wait.WaitLoop;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import jdk.jfr.Event;
import org.jspecify.annotations.Nullable;

/**
 * A team as one member holds it, with the steps that collectives are made of. A collective {@link #enter}s, checks its
 * arguments, and {@link #agree}s with the others before it changes anything. Only the thread that entered may take steps.
 */
public final class TeamState implements Agreement {
    private static final long SYNC = Signature.of("a later step", 0, 0, 0);
    private static final long REJECTED = Signature.of("bad arguments", 0, 0, 0);
    private static final Combiner MAX = (_, a, b) -> Math.max(a, b);
    private static final Combiner OR = (_, a, b) -> a | b;

    /** The right to take steps; closing it lets the next collective in. */
    public interface Turn extends AutoCloseable {
        @Override
        void close();
    }

    private final String name;
    private final Members members;
    private final Topology topology;
    private final Scratch scratch;
    private final WaitLoop waits;
    private final Health health;
    private final Ballot ballot = new Ballot();
    private final AtomicBoolean busy = new AtomicBoolean();
    private final Turn turn = this::leave;
    private @Nullable Rendezvous rendezvous;
    private Supplier<String> call = () -> "nothing";
    private @Nullable Event event;
    private volatile boolean destroyed;

    TeamState(String name, Members members, Topology topology, Scratch scratch, WaitLoop waits, Health health) {
        this.name = name;
        this.members = members;
        this.topology = topology;
        this.scratch = scratch;
        this.waits = waits;
        this.health = health;
    }

    public String name() {
        return name;
    }

    public Members members() {
        return members;
    }

    public Topology topology() {
        return topology;
    }

    /** This member's words for the next round, and the combined ones after it. */
    public long[] payload() {
        return ballot.payload;
    }

    public void requireAlive() {
        health.requireRunning();
        if (destroyed) {
            throw new IllegalStateException("PE " + health.myPe() + ": team " + name + " was destroyed");
        }
    }

    /** Begins a collective. If {@code check} throws, the other members are told before the exception goes on. */
    public Turn enter(Supplier<String> description, Runnable check) {
        begin(description);
        try {
            check.run();
            return turn;
        } catch (RuntimeException e) {
            try (turn) {
                throw reject(e);
            }
        }
    }

    /** Begins a collective whose arguments cannot be wrong. */
    public Turn begin(Supplier<String> description) {
        health.check();
        if (!busy.compareAndSet(false, true)) {
            throw new IllegalStateException("PE " + health.myPe() + ": " + description.get() + " on team " + name
                    + ", where another thread is in " + call.get() + ". A team takes one collective at a time.");
        }
        if (destroyed) {
            busy.set(false);
            requireAlive();
        }
        call = description;
        event = FlightEvents.collectiveBegins();
        return turn;
    }

    /** A whole collective that only completes operations and meets. */
    public void meet(Supplier<String> method, Runnable completion) {
        try (var _ = begin(method)) {
            completion.run();
            agree(Signature.of(method.get(), 0, 0, 0));
        }
    }

    /** Evaluates an argument that may be bad, in place of the next agreement if it is. */
    public <T> T checked(Supplier<T> argument) {
        try {
            return argument.get();
        } catch (RuntimeException e) {
            throw reject(e);
        }
    }

    /** Takes part in the next agreement as a member whose arguments are bad, and returns {@code problem} to throw. */
    public RuntimeException reject(RuntimeException problem) {
        if (!round(REJECTED, 0, OR)) {
            var _ = explainMismatch(REJECTED, " with a bad argument (" + problem.getMessage() + ")");
        }
        return problem;
    }

    /** Meets all members, and throws on all of them unless they have the same signature. */
    public void agree(long signature) {
        agree(signature, 0, OR);
    }

    /** Also combines the first {@code words} of the {@link #payload()}. */
    public void agree(long signature, int words, Combiner combiner) {
        if (!round(signature, words, combiner)) {
            throw new CollectiveMismatchException(explainMismatch(signature, ""));
        }
    }

    /** Meets all members between the steps of a collective. */
    public void sync() {
        agree(SYNC);
    }

    /** As {@link #sync()}, but hides the round's latency behind local work that no other member waits for. */
    public void syncDuring(Runnable work) {
        ballot.begin(SYNC, 0, OR);
        rendezvous().arrive(ballot);
        work.run();
        rendezvous().conclude(ballot);
    }

    /** Agrees, and leaves {@code value} for {@link #offersOf} until the next round. */
    public void agreeAndOffer(long signature, long value) {
        payload()[0] = value;
        agree(signature, 1, OR);
    }

    /** The first payload word that each of {@code count} members brought to the last round. */
    public long[] offersOf(int count, IntUnaryOperator ranks) {
        return fetch(count, ranks, rendezvous().lastBallot() + Ballot.PAYLOAD, 1);
    }

    /** Leaves up to one number more than there are members, for {@link #tableEntries} after the next round. */
    public void offerTable(long[] numbers) {
        MemorySegment.copy(numbers, 0, scratch.own(), ValueLayout.JAVA_LONG, scratch.table(), numbers.length);
    }

    /** Entries {@code index} and {@code index + 1} of every member's table. */
    public long[] tableEntries(int index) {
        return fetch(members.size(), rank -> rank, scratch.table() + (long) index * Long.BYTES, 2);
    }

    @Override
    public Verdict vote(@Nullable String failure, boolean flag) {
        return vote(SYNC, failure, flag);
    }

    public Verdict vote(long signature, @Nullable String failure, boolean flag) {
        long[] payload = payload();
        payload[0] = flag ? 1 : 0;
        payload[1] = failure == null ? 0 : members.size() - members.myRank();
        if (failure != null) {
            writeNote(failure);
        }
        agree(signature, 2, MAX);
        boolean anyFlag = payload[0] != 0;
        if (payload[1] == 0) {
            return new Verdict(null, anyFlag);
        }
        int rank = members.size() - (int) payload[1];
        String first = "on PE " + members.pe(rank) + ", " + readNote(rank);
        sync();
        return new Verdict(first, anyFlag);
    }

    /** Ends the team after its last round. */
    void disband() {
        destroyed = true;
        rendezvous().part();
        scratch.giveBack();
    }

    private void leave() {
        Event begun = event;
        if (begun != null) {
            FlightEvents.collectiveEnds(begun, health.myPe(), name, call);
        }
        busy.setRelease(false);
    }

    private boolean round(long signature, int words, Combiner combiner) {
        ballot.begin(signature, words, combiner);
        rendezvous().arrive(ballot);
        rendezvous().conclude(ballot);
        return ballot.isAgreed();
    }

    /** Made on first use, so that a team which never meets fetches no keys. */
    private Rendezvous rendezvous() {
        if (rendezvous == null) {
            rendezvous = new Rendezvous(scratch, topology, waits, () -> call.get() + " on team " + name);
        }
        return rendezvous;
    }

    /** All members know of the mismatch, so they can take these further rounds together. */
    private String explainMismatch(long signature, String remark) {
        writeNote(call.get() + CallSite.of(Thread.currentThread()) + remark);
        long[] payload = payload();
        payload[0] = members.myRank() == 0 ? signature : 0;
        agree(SYNC, 1, OR);
        payload[0] = signature == payload[0] ? 0 : members.size() - members.myRank();
        agree(SYNC, 1, MAX);
        int odd = members.size() - (int) payload[0];
        String text = "Collective mismatch on team " + name + ": PE " + members.pe(0) + " is in " + readNote(0)
                + ", PE " + members.pe(odd) + " in " + readNote(odd) + ".";
        sync();
        return text;
    }

    private void writeNote(String text) {
        byte[] note = Arrays.copyOf(text.getBytes(UTF_8), (int) ScratchPool.NOTE_BYTES);
        note[note.length - 1] = 0;
        MemorySegment.copy(note, 0, scratch.own(), ValueLayout.JAVA_BYTE, ScratchPool.NOTE, note.length);
    }

    private String readNote(int rank) {
        MemorySegment note = MemorySegment.ofArray(new byte[(int) ScratchPool.NOTE_BYTES]);
        scratch.startGet(rank, ScratchPool.NOTE, note);
        scratch.complete();
        return note.getString(0);
    }

    private long[] fetch(int count, IntUnaryOperator ranks, long at, int wordsEach) {
        long[] words = new long[count * wordsEach];
        long bytesEach = (long) wordsEach * Long.BYTES;
        for (int i = 0; i < count; i++) {
            scratch.startGet(
                    ranks.applyAsInt(i), at, MemorySegment.ofArray(words).asSlice(i * bytesEach, bytesEach));
        }
        scratch.complete();
        return words;
    }
}
