package io.jshmem.runtime.team;

import io.jshmem.runtime.link.Conversation;
import io.jshmem.runtime.profile.FlightEvents;
import io.jshmem.runtime.progress.Health;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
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
    private final TeamVoting voting;
    private final TeamServices services;
    private final Health health;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final Turn turn = this::leave;
    private Supplier<String> call = () -> "nothing";
    private @Nullable Event event;
    private @Nullable TeamFrames frames;
    private long offspring;
    private volatile boolean destroyed;

    TeamState(long id, String name, Members members, Topology topology, TeamScratch scratch, TeamServices services) {
        this.id = id;
        this.name = name;
        this.members = members;
        this.topology = topology;
        this.services = services;
        health = services.health();
        voting = new TeamVoting(this, scratch);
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
    public TeamFrames frames() {
        if (frames == null) {
            frames = new TeamFrames(members, converse(0));
        }
        return frames;
    }

    /** Whether the team spans nodes, and data can ride with its leaders' ballots. The same on every member. */
    public boolean carriesRiders() {
        return services.ballotsCarryData() && !topology.isOneGroup();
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
        }
    }

    /** Begins a collective whose arguments cannot be wrong. */
    public Turn begin(Supplier<String> description) {
        health.check();
        services.waits().enterCollective(description);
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

    TeamServices services() {
        return services;
    }

    /** One of this team's conversations, by a number from 0 up. */
    Conversation converse(int topic) {
        return new Conversation(Signature.mix(id, -topic), services.frames(), this::await, services.profile());
    }

    /** Waits in the name of the collective under way. */
    void await(BooleanSupplier condition, boolean far) {
        services.waits().await(new CollectiveWait(this) {
            @Override
            public boolean isOver() {
                return condition.getAsBoolean();
            }

            @Override
            public boolean crossesNetwork() {
                return far;
            }

            @Override
            public boolean needsPollers() {
                return true;
            }
        });
    }

    /** Ends the team after its last round. */
    void disband() {
        destroyed = true;
        voting.close();
        if (frames != null) {
            frames.close();
        }
    }

    private void leave() {
        Event begun = event;
        if (begun != null) {
            FlightEvents.collectiveEnds(begun, health.myPe(), name, call);
        }
        busy.setRelease(false);
    }
}
