package io.jshmem.runtime.team;

import io.jshmem.runtime.profile.FlightEvents;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.runtime.progress.Health;
import io.jshmem.spi.ComponentException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import jdk.jfr.Event;
import org.jspecify.annotations.Nullable;

/**
 * A team as one member holds it: who is in it, and whose turn it is. A collective {@link #enter}s, checks its arguments,
 * and agrees with the other members through {@link #voting()} before it changes anything.
 */
public final class TeamState {
    /** A thread's right to vote for this member; closing it lets the next collective in. */
    public interface Turn extends AutoCloseable {
        @Override
        void close();
    }

    private final long id;
    private final String name;
    private final Members members;
    private final Topology topology;
    private final IntUnaryOperator slots;
    private final TeamVoting voting;
    private final TeamLinks links;
    private final TeamServices services;
    private final Health health;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final Turn turn = this::leave;
    private Supplier<String> call = () -> "nothing";
    private @Nullable Event event;
    private @Nullable Thread holder;
    private long offspring;
    private volatile boolean destroyed;

    TeamState(long id, String name, Members members, Topology topology, IntUnaryOperator slots, TeamServices services) {
        this.id = id;
        this.name = name;
        this.members = members;
        this.topology = topology;
        this.slots = slots;
        this.services = services;
        health = services.health();
        voting = new TeamVoting(this);
        links = new TeamLinks(this, id);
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

    /** For the thread whose turn it is. */
    public TeamVoting voting() {
        return voting;
    }

    /** For the thread whose turn it is, once the members have agreed. */
    public TeamLinks links() {
        return links;
    }

    public TeamServices services() {
        return services;
    }

    /** The number for the next team or mailbox made from this one. All members know it beforehand, and no other has it. */
    public long nextOffspringId() {
        return Signature.mix(id, offspring + 1);
    }

    /** Uses that number up once the members have agreed, and returns how many have been used. */
    public long addOffspring() {
        return ++offspring;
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
                throw voting.reject(e);
            }
        } catch (Error e) {
            try (turn) {
                throw voting.reject(e);
            }
        }
    }

    /** Begins a collective whose arguments cannot be wrong. */
    public Turn begin(Supplier<String> description) {
        health.check();
        services.waits().enterCollective(description);
        if (!busy.compareAndSet(false, true)) {
            throw new IllegalStateException("PE " + health.myPe() + ": " + description.get() + " on team " + name
                    + (Thread.currentThread().equals(holder) ? ", within " : ", where another thread is in ")
                    + call.get() + ". A team takes one collective at a time.");
        }
        if (destroyed) {
            busy.set(false);
            requireAlive();
        }
        holder = Thread.currentThread();
        call = description;
        event = FlightEvents.collectiveBegins();
        return turn;
    }

    /** A whole collective that runs {@code completion} and then takes one round. */
    public void barrier(Supplier<String> method, Runnable completion) {
        try (var _ = begin(method)) {
            completion.run();
            voting.agree(Signature.of(method.get(), 0, 0, 0));
        }
    }

    /** Runs the steps of a collective in which members wait for one another's messages. */
    public void stream(Runnable steps) {
        try {
            steps.run();
        } catch (RuntimeException | Error e) {
            throw abandon(e);
        }
    }

    /**
     * For a member that cannot go on in the middle of a collective. The others would wait for it, or read its bytes in
     * their next call, so the job fails. Returns what to throw.
     */
    RuntimeException abandon(Throwable cause) {
        health.broke(cause);
        if (cause instanceof Error error) {
            throw error;
        }
        return (RuntimeException) cause;
    }

    /** The collective under way, as messages name it. */
    String call() {
        return call.get();
    }

    /** The scratch slot of a member of our own group. */
    MemorySegment slotOf(int rank) {
        try {
            return rank == members.myRank()
                    ? services.scratch().own(slots.applyAsInt(rank))
                    : services.scratch().of(members.pe(rank), slots.applyAsInt(rank));
        } catch (ComponentException e) {
            throw ComponentErrors.translate(health, e);
        }
    }

    /** Ends the team after its last round. */
    void disband() {
        destroyed = true;
        voting.close();
        services.scratch().giveBack(slots.applyAsInt(members.myRank()));
        links.close();
    }

    private void leave() {
        Event begun = event;
        if (begun != null) {
            FlightEvents.collectiveEnds(begun, health.myPe(), name, call);
        }
        holder = null;
        busy.setRelease(false);
    }
}
