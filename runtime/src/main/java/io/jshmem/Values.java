package io.jshmem;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.collective.Exchanges;
import io.jshmem.runtime.collective.ValueCollectives;
import io.jshmem.runtime.team.TeamState;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A team's collectives on plain Java values of any size, from {@link Team#values(Class)}. Every method is collective.
 * Results are fresh copies, the root's too; lists are in the members' order, and unmodifiable.
 *
 * <p>A call fails on every member or on none. A member whose value cannot be encoded, or whose function throws, gets that
 * exception, and the others a {@link CollectiveMismatchException} that quotes it. Functions may not call jshmem.
 *
 * @param <T> the type of the values
 */
public final class Values<T> {
    private final Team team;
    private final TeamState state;
    private final Exchanges exchanges;
    private final Format<T> format;

    Values(Team team, TeamState state, Exchanges exchanges, Format<T> format) {
        this.exchanges = exchanges;
        this.team = team;
        this.state = state;
        this.format = format;
    }

    /** Returns the root's value. The others' are not read. */
    public T broadcast(@Nullable T value, int root) {
        try (var _ = enter("broadcast", root)) {
            return call().broadcast(value, root);
        }
    }

    /** Returns all members' values on the root, and an empty list on the others. */
    public List<T> gather(T value, int root) {
        try (var _ = enter("gather", root)) {
            return call().gather(value, root);
        }
    }

    /** Returns all members' values. */
    public List<T> allGather(T value) {
        try (var _ = state.begin(describe("allGather"))) {
            return call().allGather(value);
        }
    }

    /** Returns this member's element of the root's list, which has one for each. The others' lists are not read. */
    public T scatter(@Nullable List<? extends T> values, int root) {
        try (var _ = enter("scatter", root)) {
            return call().scatter(values, root);
        }
    }

    /** Sends element j to member j, and returns what each member sent to this one. */
    public List<T> allToAll(List<? extends T> values) {
        try (var _ = state.begin(describe("allToAll"))) {
            return call().allToAll(values);
        }
    }

    /**
     * Combines the members' values in their order. All get equal results.
     *
     * @param combine is associative and need not commute; it may change and return its first argument
     */
    public T allReduce(T value, BinaryOperator<T> combine) {
        try (var _ = state.enter(describe("allReduce"), () -> Objects.requireNonNull(combine, "combine"))) {
            return call().allReduce(value, combine);
        }
    }

    /** As {@link #allReduce}, over the members before this one. Member 0 gets {@code identity}. */
    public T exclusiveScan(T value, T identity, BinaryOperator<T> combine) {
        try (var _ = state.enter(describe("exclusiveScan"), () -> Objects.requireNonNull(combine, "combine"))) {
            return call().exclusiveScan(value, identity, combine);
        }
    }

    private ValueCollectives<T> call() {
        return new ValueCollectives<>(state, exchanges, format);
    }

    private TeamState.Turn enter(String method, int root) {
        return state.enter(() -> method + "(" + format.name() + ", " + root + ")", () -> team.requireMember(root));
    }

    private Supplier<String> describe(String method) {
        return () -> method + "(" + format.name() + ")";
    }
}
