package io.jshmem.runtime.team;

import io.jshmem.runtime.profile.FlightEvents;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import java.util.concurrent.atomic.AtomicBoolean;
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

    private final String name;
    private final Members members;
    private final Topology topology;
    private final TeamVoting voting;
    private final Health health;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final Turn turn = this::leave;
    private Supplier<String> call = () -> "nothing";
    private @Nullable Event event;
    private volatile boolean destroyed;

    TeamState(String name, Members members, Topology topology, TeamScratch scratch, ProgressLoop waits, Health health) {
        this.name = name;
        this.members = members;
        this.topology = topology;
        this.health = health;
        voting = new TeamVoting(this, scratch, waits);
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

    /** A whole collective that runs {@code completion} and then takes one round. */
    public void barrier(Supplier<String> method, Runnable completion) {
        try (var _ = begin(method)) {
            completion.run();
            voting.agree(Signature.of(method.get(), 0, 0, 0));
        }
    }

    /** The collective under way, as messages name it. */
    String call() {
        return call.get();
    }

    /** Ends the team after its last round. */
    void disband() {
        destroyed = true;
        voting.close();
    }

    private void leave() {
        Event begun = event;
        if (begun != null) {
            FlightEvents.collectiveEnds(begun, health.myPe(), name, call);
        }
        busy.setRelease(false);
    }
}
