package io.jshmem.runtime.collective;

import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.Rider;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.Topology;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Routes blocks along the hypercube of leaders: in each step a leader passes on those whose receiver's leader differs from
 * it in that step's bit. A record is the receiver's rank, the sender's, and the block.
 */
final class AllToAllRider implements Rider {
    private final Topology topology;
    private final Mover mover;
    private final int size;
    private final RiderBuffer leaving = new RiderBuffer();
    private final RiderBuffer kept = new RiderBuffer();
    private @Nullable Span dest;
    private @Nullable Span src;
    private int each;

    AllToAllRider(TeamState team, Mover mover) {
        this.topology = team.topology();
        this.mover = mover;
        size = team.members().size();
    }

    /** Whether no leader starts with more than a rider should carry. */
    boolean suits(long bytes) {
        return Math.max(bytes, (long) size * RiderBuffer.recordBytes(0)) * topology.largestGroup()
                <= RideLimits.RIDER_BYTES;
    }

    Rider between(Span to, Span from) {
        dest = to;
        src = from;
        each = (int) (from.byteSize() / size);
        return this;
    }

    @Override
    public void load() {
        kept.clear();
        for (int from : topology.group()) {
            for (int to = 0; to < size; to++) {
                mover.read(from, Objects.requireNonNull(src), (long) to * each, kept.addRecord(to, from, each));
            }
        }
    }

    @Override
    public MemorySegment outgoing(int distance) {
        int stride = RiderBuffer.recordBytes(each);
        MemorySegment all = kept.all();
        leaving.clear();
        kept.clear();
        for (long at = 0; at < all.byteSize(); at += stride) {
            int differences = topology.leaderIndexOf(kept.firstOf((int) at)) ^ topology.leaderIndex();
            boolean leaves = (distance > 0 ? differences & distance : differences) != 0;
            MemorySegment.copy(all, at, (leaves ? leaving : kept).extend(stride), 0, stride);
        }
        return leaving.all();
    }

    @Override
    public MemorySegment roomFor(int bytes) {
        return kept.extend(bytes);
    }

    @Override
    public void merge(int distance, boolean theirsIsLower) {}

    @Override
    public void store() {
        for (int at = 0; at < kept.length(); at += RiderBuffer.recordBytes(each)) {
            long place = (long) kept.secondOf(at) * each;
            mover.write(kept.firstOf(at), Objects.requireNonNull(dest), place, kept.bytesOf(at, each));
        }
        mover.complete();
    }
}
