package io.jshmem.data;

import io.jshmem.CollectiveMismatchException;
import io.jshmem.Team;
import io.jshmem.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes one collective call fail on every member or on none. The call is a series of steps. Each member does a step
 * alone, and then all learn whether any failed, or is in another call.
 */
final class Agreement {
    private static final int QUOTED_CHARS = 2000;

    /** A member's own work, with a result. */
    interface Work<T> {
        T get() throws IOException;
    }

    /** A member's own work. */
    interface Action {
        void run() throws IOException;
    }

    /** What some members report: the first one's call, or the first trouble among them. */
    private record Verdict(int pe, String call, @Nullable String trouble) {
        Verdict and(Verdict later) {
            if (trouble != null || later.trouble != null) {
                return trouble != null ? this : later;
            }
            return call.equals(later.call)
                    ? this
                    : new Verdict(pe, call, "PE " + pe + " is in " + call + ", PE " + later.pe + " in " + later.call);
        }
    }

    private final Team team;
    private final Values<Verdict> verdicts;
    private final String call;

    /** The call is described with every argument on which the members must agree. */
    Agreement(Team team, String call) {
        this.team = team;
        this.verdicts = team.values(Verdict.class);
        this.call = call;
    }

    /** How a message starts. */
    static String who(Team team) {
        return "PE " + team.myPe() + " of " + team + ": ";
    }

    /** How a message about this call starts. */
    String prefix() {
        return who(team) + call + ": ";
    }

    UncheckedIOException failure(IOException cause) {
        // The JDK's subclasses often give only the path, and leave the reason to their name.
        return new UncheckedIOException(
                prefix() + (cause.getClass() == IOException.class ? cause.getMessage() : cause), cause);
    }

    /** Collective. Throws the action's exception, or a {@link CollectiveMismatchException} that quotes another's. */
    void run(Action action) {
        get(() -> {
            action.run();
            return true;
        });
    }

    /** Collective. Only member 0 runs the action. */
    void runOnFirst(Action action) {
        run(team.myPe() == 0 ? action : () -> {});
    }

    /** Collective. Member 0 does the work, and all get its result. */
    <T> T fromFirst(Class<T> type, Work<T> work) {
        Supplier<@Nullable T> result = get(() -> {
            T value = team.myPe() == 0 ? work.get() : null;
            return () -> value;
        });
        return team.values(type).broadcast(result.get(), 0);
    }

    /** Collective. As {@link #run}, with a result. */
    <T> T get(Work<T> work) {
        T result;
        // Collectives ignore an interrupt, which would close a file's channel.
        boolean interrupted = Thread.interrupted();
        try {
            result = work.get();
        } catch (IOException e) {
            throw announce(failure(e));
        } catch (RuntimeException e) {
            throw announce(e);
        } catch (Error e) {
            throw announce(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        String trouble = vote(null).trouble;
        if (trouble != null) {
            var mismatch = new CollectiveMismatchException("Collective mismatch on " + team + ": " + trouble);
            mismatch.initCause(firstCause(null));
            throw mismatch;
        }
        return result;
    }

    /**
     * Collective, after a step that all have passed. Runs further steps. If one fails, member 0 cleans up before any
     * member throws.
     */
    void orElseUndo(Runnable steps, Action undo) {
        try {
            steps.run();
        } catch (RuntimeException | Error e) {
            try {
                runOnFirst(undo);
            } catch (RuntimeException also) {
                if (!also.equals(e)) {
                    e.addSuppressed(also);
                }
            }
            throw e;
        }
    }

    private <E extends Throwable> E announce(E failure) {
        String text = failure.toString();
        try {
            vote("PE " + team.myPe() + " failed in " + call + " with "
                    + text.substring(0, Math.min(text.length(), QUOTED_CHARS)));
            firstCause(failure);
        } catch (CollectiveMismatchException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    /** Collective, after a vote with trouble. With the runtime's cause, a job's report starts with the member that failed. */
    private @Nullable Throwable firstCause(@Nullable Throwable own) {
        try {
            team.together("a failed step", () -> own == null || rethrow(own));
            return null;
        } catch (CollectiveMismatchException e) {
            return e.getCause();
        } catch (RuntimeException | Error e) {
            if (!e.equals(own)) {
                throw e;
            }
            return null;
        }
    }

    private static boolean rethrow(Throwable unchecked) {
        if (unchecked instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) unchecked;
    }

    private Verdict vote(@Nullable String trouble) {
        return verdicts.allReduce(new Verdict(team.myPe(), call, trouble), Verdict::and);
    }
}
