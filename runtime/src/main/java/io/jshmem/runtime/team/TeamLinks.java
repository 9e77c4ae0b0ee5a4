package io.jshmem.runtime.team;

import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.link.Flow;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.profile.Profile;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Messages between a team's members, for the thread whose turn it is. Each is received within the collective that sent it,
 * in the order sent, so none needs a tag. Both sides know a message's length, and skip an empty one.
 */
public final class TeamLinks extends CollectiveWait {
    public static final int NOBODY = -1;

    /** A message up to twice this long finds credit without help from its receiver. */
    public static final int EAGER_BYTES = 16 << 10;

    private final TeamState team;
    private final long port;
    private final Map<Integer, Flow> flows = new HashMap<>();
    private @Nullable Flow out;
    private @Nullable Flow in;

    TeamLinks(TeamState team, long id) {
        super(team);
        this.team = team;
        port = Parcel.port(id, Parcel.TEAM);
    }

    public void send(int to, Buffer source, long at, long bytes) {
        exchange(to, source, at, bytes, NOBODY, Buffer.NOWHERE, 0, 0);
    }

    public void receive(int from, Buffer dest, long at, long bytes) {
        exchange(NOBODY, Buffer.NOWHERE, 0, 0, from, dest, at, bytes);
    }

    /** Sends and receives at once, as MPI's {@code Sendrecv} does. Either member may be {@link #NOBODY}. */
    public void exchange(
            int to, Buffer source, long sourceAt, long sent, int from, Buffer dest, long destAt, long received) {
        Profile profile = team.services().profile();
        if (profile != null && to != NOBODY && sent > 0) {
            profile.moved(team.members().pe(to), sent, 1);
        }
        transfer(sent > 0 ? to : NOBODY, source, sourceAt, sent, received > 0 ? from : NOBODY, dest, destAt, received);
    }

    /**
     * Gives each of {@code count} members all parts of a buffer, of which it has its own, by Bruck's algorithm: each step
     * doubles the run of parts that a member has.
     *
     * @param me our place among them
     * @param starts of the parts, and at {@code count} their end
     */
    public void allGather(int count, int me, IntUnaryOperator ranks, Buffer all, IntToLongFunction starts) {
        for (int have = 1; have < count; have *= 2) {
            int parts = Math.min(have, count - have);
            int to = ranks.applyAsInt((me + count - have) % count);
            int from = (me + have) % count;
            long ours = starts.applyAsLong(me);
            long theirs = starts.applyAsLong(from);
            long sent = starts.applyAsLong(Math.min(count, me + parts)) - ours;
            long received = starts.applyAsLong(Math.min(count, from + parts)) - theirs;
            exchange(to, all, ours, sent, ranks.applyAsInt(from), all, theirs, received);
            // A run may wrap around the end.
            sent = starts.applyAsLong(Math.max(0, me + parts - count));
            received = starts.applyAsLong(Math.max(0, from + parts - count));
            exchange(to, all, 0, sent, ranks.applyAsInt(from), all, 0, received);
        }
    }

    /** As {@link #exchange}, where the message that comes has at least {@code least} bytes. */
    void transfer(int to, Buffer source, long sourceAt, long sent, int from, Buffer dest, long destAt, long least) {
        try {
            out = to == NOBODY ? null : flow(to);
            in = from == NOBODY ? null : from == to ? out : flow(from);
            if (in != null) {
                in.expect(dest, destAt, Long.MAX_VALUE);
                in.invite(least);
            }
            if (out != null) {
                out.begin(source, sourceAt, sent, 0);
                out.push();
            }
            while (isSending() || isReceiving()) {
                team.services().waits().await(this);
            }
        } finally {
            if (in != null) {
                in.endReceive();
            }
        }
    }

    /** One step's wait is over when a piece has moved, so that a long transfer never looks idle. */
    @Override
    public boolean isOver() {
        boolean pushed = out != null && out.isSending() && out.push();
        return (in != null && in.isReceiving() && in.pull()) || pushed;
    }

    @Override
    public boolean crossesNetwork() {
        return (in != null && in.link.isFar()) || (out != null && out.link.isFar());
    }

    @Override
    public boolean needsPollers() {
        if (in != null && in.isReceiving()) {
            return !in.link.isMapped();
        }
        return out != null && out.link.isFar();
    }

    void close() {
        flows.values().forEach(Flow::close);
    }

    private boolean isSending() {
        return out != null && out.isSending();
    }

    private boolean isReceiving() {
        return in != null && in.isReceiving();
    }

    private Flow flow(int rank) {
        Flow flow = flows.get(rank);
        if (flow == null) {
            flow = team.services().links().flow(team.members().pe(rank), port);
            flow.shareAmong(team.members().size(), 4 * EAGER_BYTES);
            flows.put(rank, flow);
        }
        return flow;
    }
}
