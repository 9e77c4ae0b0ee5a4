package io.jshmem.runtime.collective;

import static io.jshmem.runtime.team.TeamLinks.NOBODY;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.collective.Pipelines.Block;
import io.jshmem.runtime.link.ArrayBuffer;
import io.jshmem.runtime.team.Frames;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Collectives on encoded values. Each member encodes before the members agree, the bytes go as frames, and a last vote
 * tells all if any member failed to receive, decode or combine. A member that fails on the way still takes what it is
 * sent, and sends null frames, so that nobody waits for ever.
 */
public final class ValueCollectives<T> {
    private final TeamState team;
    private final TeamVoting voting;
    private final Exchanges exchanges;
    private final Frames frames;
    private final Format<T> format;
    private final int me;
    private final int size;

    /** This member's first failure since the members agreed. */
    private @Nullable Throwable failure;

    /** What the last step left on this member. */
    private byte[] @Nullable [] results = {};

    /** For one call. */
    public ValueCollectives(TeamState team, Exchanges exchanges, Format<T> format) {
        this.team = team;
        this.exchanges = exchanges;
        this.format = format;
        voting = team.voting();
        frames = new Frames(team, this::fail);
        me = team.members().myRank();
        size = team.members().size();
    }

    public T broadcast(@Nullable T value, int root) {
        byte[] mine = me == root ? encodeArgument(value) : null;
        return run("broadcast", root, () -> broadcast(one(mine), root)).getFirst();
    }

    public List<T> gather(T value, int root) {
        byte[] mine = encodeArgument(value);
        return run("gather", root, () -> frames.gather(mine, root));
    }

    public List<T> allGather(T value) {
        byte[] mine = encodeArgument(value);
        return run("allGather", 0, () -> broadcast(frames.gather(mine, 0), 0));
    }

    public T scatter(@Nullable List<? extends T> values, int root) {
        byte[][] all = me != root
                ? new byte[0][]
                : voting.checked(() -> oneForEach("scatter", values).stream()
                        .map(format::encode)
                        .toArray(byte[][]::new));
        return run("scatter", root, () -> one(frames.scatter(all, root))).getFirst();
    }

    /** The lengths go first, so that all have room before a byte moves. Primitive arrays travel as they are. */
    @SuppressWarnings("unchecked") // The members agree on the type.
    public List<T> allToAll(List<? extends T> values) {
        Object[] out = voting.checked(
                () -> oneForEach("allToAll", values).stream().map(this::toArray).toArray());
        Object[] in = voting.checked(() -> new Object[size]);
        long[] sent = voting.checked(() -> new long[size]);
        long[] received = voting.checked(() -> new long[size]);
        for (int rank = 0; rank < size; rank++) {
            sent[rank] = Array.getLength(out[rank]);
        }
        exchanges.allToAll(signature("allToAll", 0), received, sent);
        try {
            for (int rank = 0; rank < size; rank++) {
                in[rank] = Array.newInstance(out[me].getClass().componentType(), (int) received[rank]);
            }
        } catch (OutOfMemoryError e) {
            Arrays.fill(in, out[me]);
            fail(e);
        }
        voting.succeedOrFailTogether(failure);
        team.stream(() -> {
            exchanges.pipelines.allToAll(rank -> whole(in[rank]), rank -> whole(out[rank]), false);
            System.arraycopy(out[me], 0, in[me], 0, (int) sent[me]);
            results = format.isPrimitiveArray() ? results : Arrays.copyOf(in, size, byte[][].class);
        });
        return format.isPrimitiveArray() ? (List<T>) List.of(in) : decodeResults();
    }

    /** Combines up a binomial tree, which keeps the members' order, and passes member 0's result down. */
    public T allReduce(T value, BinaryOperator<T> combine) {
        byte[] mine = encodeArgument(value);
        Supplier<byte[] @Nullable []> steps = () -> {
            byte[] sum = mine;
            for (int step = 1; step < size && (me & step) == 0; step *= 2) {
                if (me + step < size) {
                    sum = combine(sum, frames.exchange(NOBODY, null, me + step), combine);
                }
            }
            frames.exchange(me == 0 ? NOBODY : me - Integer.lowestOneBit(me), sum, NOBODY);
            return broadcast(one(sum), 0);
        };
        return run("allReduce", 0, steps).getFirst();
    }

    /** Each step doubles the number of members before this one that its sums cover. */
    public T exclusiveScan(T value, T identity, BinaryOperator<T> combine) {
        byte[] mine = encodeArgument(value);
        byte[] none = encodeArgument(identity);
        Supplier<byte[] @Nullable []> steps = () -> {
            byte[] through = mine;
            byte[] before = none;
            for (int step = 1; step < size; step *= 2) {
                int from = me >= step ? me - step : NOBODY;
                byte[] lower = frames.exchange(me + step < size ? me + step : NOBODY, through, from);
                if (from != NOBODY) {
                    before = step == 1 ? lower : combine(lower, before, combine);
                    through = me + 2 * step < size ? combine(lower, through, combine) : null;
                }
            }
            return one(before);
        };
        return run("exclusiveScan", 0, steps).getFirst();
    }

    private List<T> run(String method, int root, Supplier<byte[] @Nullable []> steps) {
        voting.agree(signature(method, root));
        team.stream(() -> results = steps.get());
        return decodeResults();
    }

    /** A null frame is one that is not for us, or else some member has failed and the vote throws. */
    private List<T> decodeResults() {
        List<T> values = List.of();
        try {
            List<T> decoded = new ArrayList<>();
            for (int i = 0; i < results.length && failure == null; i++) {
                byte[] frame = results[i];
                results[i] = null;
                if (frame != null) {
                    decoded.add(format.read(frame, 0, frame.length));
                }
            }
            values = Collections.unmodifiableList(decoded);
        } catch (Throwable e) {
            fail(e);
        }
        results = one(null);
        voting.succeedOrFailTogether(failure);
        return values;
    }

    private byte[] @Nullable [] broadcast(byte[] @Nullable [] all, int root) {
        frames.broadcast(all, root);
        return all;
    }

    private static byte[] @Nullable [] one(byte @Nullable [] frame) {
        byte[] @Nullable [] frames = new byte[1][];
        frames[0] = frame;
        return frames;
    }

    private static Block whole(Object array) {
        ArrayBuffer buffer = ArrayBuffer.of(array);
        return new Block(buffer, 0, buffer.byteSize());
    }

    /** Encoding refuses an array that is too large. */
    private Object toArray(T value) {
        return format.isPrimitiveArray() && ArrayBuffer.of(value).byteSize() < Format.MAX_BYTES
                ? value
                : format.encode(value);
    }

    private long signature(String method, int root) {
        return Signature.of(method, format.fingerprint(), root, 1);
    }

    private byte[] encodeArgument(@Nullable T value) {
        return voting.checked(() -> format.encode(present(value)));
    }

    private T present(@Nullable T value) {
        if (value == null) {
            throw new NullPointerException(
                    "PE " + team.members().pe(me) + ": a value of " + format.name() + " may not be null");
        }
        return value;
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
            return format.encode(present(combine.apply(
                    format.readModifiable(lower, 0, lower.length), format.readModifiable(higher, 0, higher.length))));
        } catch (Throwable e) {
            fail(e);
            return null;
        }
    }

    private void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
    }
}
