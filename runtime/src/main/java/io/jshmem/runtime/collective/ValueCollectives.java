package io.jshmem.runtime.collective;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.WholeArrays;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamFrames;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Collectives on encoded values. Each member encodes before the members agree, the bytes go as frames, and a last vote
 * tells all if any member failed to decode or combine. A member that fails on the way still sends, with null frames, so
 * that nobody waits for ever. The caller has entered the team.
 */
public final class ValueCollectives<T> {
    private final TeamState team;
    private final TeamVoting voting;
    private final Format<T> format;
    private final int me;
    private final int size;

    /** This member's first failure since the members agreed. */
    private @Nullable Throwable failure;

    /** For one call. */
    public ValueCollectives(TeamState team, Format<T> format) {
        this.team = team;
        this.format = format;
        voting = team.voting();
        me = team.members().myRank();
        size = team.members().size();
    }

    public T broadcast(@Nullable T value, int root) {
        List<byte @Nullable []> mine = me == root ? List.of(encodeArgument(value)) : List.of();
        return finish(agree("broadcast", root).broadcast(mine, 1, root)).getFirst();
    }

    public List<T> gather(T value, int root) {
        byte[] mine = encodeArgument(value);
        return finish(agree("gather", root).gather(mine, root));
    }

    public List<T> allGather(T value) {
        byte[] mine = encodeArgument(value);
        return finish(agree("allGather", 0).allGather(mine));
    }

    public T scatter(@Nullable List<? extends T> values, int root) {
        List<byte @Nullable []> all = me == root ? encodeOneForEach("scatter", values) : List.of();
        return finish(Collections.singletonList(agree("scatter", root).scatter(all, root)))
                .getFirst();
    }

    public List<T> allToAll(List<? extends T> values) {
        if (format.isPrimitiveArray()) {
            List<T> arrays = voting.checked(() -> oneForEach("allToAll", values));
            if (!(arrays.getFirst() instanceof boolean[])) {
                return allToAllOfArrays(arrays);
            }
        }
        List<byte @Nullable []> frames = encodeOneForEach("allToAll", values);
        TeamFrames links = agree("allToAll", 0);
        for (int turn = 1; turn < size; turn++) {
            int rank = (me + turn) % size;
            links.send(rank, frames.set(rank, null));
        }
        for (int turn = 1; turn < size; turn++) {
            int rank = (me + size - turn) % size;
            frames.set(rank, links.receive(rank));
        }
        return finish(frames);
    }

    /** Combines up a binomial tree, which keeps the members' order, and passes member 0's result down. */
    public T allReduce(T value, BinaryOperator<T> combine) {
        byte[] sum = encodeArgument(value);
        TeamFrames links = agree("allReduce", 0);
        for (int step = 1; step < size; step *= 2) {
            if ((me & step) != 0) {
                links.send(me - step, sum);
                break;
            }
            if (me + step < size) {
                sum = combine(sum, links.receive(me + step), combine);
            }
        }
        return finish(links.broadcast(Collections.singletonList(sum), 1, 0)).getFirst();
    }

    /** Each step doubles the number of members before this one that its sums cover. */
    public T exclusiveScan(T value, T identity, BinaryOperator<T> combine) {
        byte[] through = encodeArgument(value);
        byte[] before = encodeArgument(identity);
        TeamFrames links = agree("exclusiveScan", 0);
        for (int step = 1; step < size; step *= 2) {
            if (me + step < size) {
                links.send(me + step, through);
            }
            if (me >= step) {
                byte[] lower = links.receive(me - step);
                before = step == 1 ? lower : combine(lower, before, combine);
                through = me + 2 * step < size ? combine(lower, through, combine) : null;
            }
        }
        return finish(Collections.singletonList(before)).getFirst();
    }

    @SuppressWarnings("unchecked") // The members agree on the type.
    private List<T> allToAllOfArrays(List<T> arrays) {
        voting.checked(() -> {
            // Encoding refuses what is too large.
            arrays.stream()
                    .filter(array -> WholeArrays.bytesOf(array).byteSize() >= Format.MAX_BYTES)
                    .forEach(format::encode);
            return arrays;
        });
        Object[] exchanged = arrays.toArray();
        new ArrayExchange(team, exchanged).run(signature("allToAll", 0));
        return (List<T>) List.of(exchanged);
    }

    private TeamFrames agree(String method, int root) {
        voting.agree(signature(method, root));
        return team.frames();
    }

    private long signature(String method, int root) {
        return Signature.of(method, format.fingerprint(), root, 1);
    }

    private byte[] encodeArgument(@Nullable T value) {
        return voting.checked(() -> encode(value));
    }

    private byte[] encode(@Nullable T value) {
        return format.encode(present(value));
    }

    private T present(@Nullable T value) {
        if (value == null) {
            throw new NullPointerException(
                    "PE " + team.members().pe(me) + ": a value of " + format.name() + " may not be null");
        }
        return value;
    }

    private List<byte @Nullable []> encodeOneForEach(String method, @Nullable List<? extends T> values) {
        return voting.checked(() -> {
            List<byte @Nullable []> frames = new ArrayList<>(size);
            for (T value : oneForEach(method, values)) {
                frames.add(format.encode(value));
            }
            return frames;
        });
    }

    private List<T> oneForEach(String method, @Nullable List<? extends T> values) {
        if (Objects.requireNonNull(values, "values").size() != size) {
            throw new IllegalArgumentException("PE " + team.members().pe(me) + ": " + method + " has " + values.size()
                    + " values for " + size + " members; give one for each");
        }
        List<T> copy = new ArrayList<>(size);
        values.forEach(value -> copy.add(present(value)));
        return copy;
    }

    /** Both arguments are fresh copies, so the program's function may change them. */
    private byte @Nullable [] combine(byte @Nullable [] lower, byte @Nullable [] higher, BinaryOperator<T> combine) {
        if (lower == null || higher == null || failure != null) {
            return null;
        }
        try {
            return encode(combine.apply(decode(lower), decode(higher)));
        } catch (Throwable e) {
            failure = e;
            return null;
        }
    }

    private T decode(byte[] frame) {
        return format.read(frame, 0, frame.length);
    }

    /** A null frame means that some member has failed, so the vote throws. */
    private List<T> finish(List<byte @Nullable []> frames) {
        List<T> values = new ArrayList<>(frames.size());
        try {
            for (byte[] frame : frames) {
                if (frame != null && failure == null) {
                    values.add(decode(frame));
                }
            }
        } catch (Throwable e) {
            failure = e;
        }
        voting.succeedOrFailTogether(failure);
        return Collections.unmodifiableList(values);
    }
}
