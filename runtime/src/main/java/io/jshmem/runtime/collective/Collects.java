package io.jshmem.runtime.collective;

import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.Rider;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.Stages;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import io.jshmem.spi.spml.Channel;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Joins the members' parts, whose lengths only the round tells. So each member sends a small part along in hope, and the
 * ballots' sums say whether all did. If not, the parts are pulled. The caller has entered the team and checked the arguments.
 */
public final class Collects {
    // The ballot's words.
    private static final int BYTES = 0;
    private static final int SMALLEST_DEST = 1;
    private static final int LOWEST_START = 2;
    private static final int HIGHEST_START = 3;
    private static final int FLAGS = 4;
    private static final int WORDS = 5;

    private static final long OVERLAPS = 1;
    private static final long OUTSIDE_DEST = 2;

    private final TeamState team;
    private final TeamVoting voting;
    private final long[] payload;
    private final Mover mover;
    private final RiderBuffer parts = new RiderBuffer();
    private final int me;
    private final int size;

    public Collects(TeamState team, Channel channel) {
        this.team = team;
        voting = team.voting();
        payload = voting.payload();
        mover = new Mover(team, channel);
        me = team.members().myRank();
        size = team.members().size();
    }

    /** Returns the total number of elements. */
    public long collect(Span dest, Span src) {
        payload[BYTES] = src.byteSize();
        payload[SMALLEST_DEST] = dest.byteSize();
        payload[LOWEST_START] = src.offset();
        payload[HIGHEST_START] = src.offset();
        payload[FLAGS] = (dest.overlaps(src) ? OVERLAPS : 0) | (dest.contains(src) ? 0 : OUTSIDE_DEST);
        long signature = Signature.of("collect", dest.start(), src.storage().id(), 0);
        boolean staged = voting.stages().allReadAll();
        if (team.carriesRiders()) {
            voting.agreeWithRider(signature, WORDS, Collects::combine, new Parts(dest, src));
        } else {
            if (staged && src.byteSize() <= RideLimits.STAGED_BYTES) {
                src.copyTo(voting.stages().next());
            }
            voting.agree(signature, WORDS, Collects::combine);
        }
        long total = payload[BYTES];
        if (staged && allCame(RideLimits.STAGED_BYTES)) {
            readStages(dest, src);
        } else if (!team.carriesRiders() || !allCame(RideLimits.RIDER_BYTES)) {
            pull(dest, src, total);
        }
        return total / src.type().width();
    }

    private static long combine(int word, long a, long b) {
        return switch (word) {
            case BYTES -> a + b;
            case SMALLEST_DEST, LOWEST_START -> Math.min(a, b);
            case HIGHEST_START -> Math.max(a, b);
            default -> a | b;
        };
    }

    /** Whether the members heard so far have all sent their parts along, in a call that is plainly right. */
    private boolean allCame(long limit) {
        return payload[BYTES] <= Math.min(limit, payload[SMALLEST_DEST]) && isApart();
    }

    private boolean isApart() {
        return payload[LOWEST_START] == payload[HIGHEST_START] && (payload[FLAGS] & OVERLAPS) == 0;
    }

    private void readStages(Span dest, Span src) {
        Stages stages = voting.stages();
        long at = 0;
        for (int rank = 0; rank < size; rank++) {
            long bytes = rank == me ? src.byteSize() : stages.wordOf(rank, BYTES);
            if (rank == me) {
                dest.copyFrom(at, src, 0, bytes);
            } else {
                dest.write(at, stages.of(rank), 0, bytes);
            }
            at += bytes;
        }
    }

    private void pull(Span dest, Span src, long total) {
        boolean inPlace = !isApart();
        boolean fits = total <= payload[SMALLEST_DEST];
        boolean sameStart = payload[LOWEST_START] == payload[HIGHEST_START];
        if (inPlace && (payload[FLAGS] & OVERLAPS) == 0 && (payload[FLAGS] & OUTSIDE_DEST) != 0) {
            // The parts start at different indices of an array that is not dest, so this throws.
            voting.agree(Signature.of("collect", dest.start(), src.start(), 1));
        }
        long[] sizes = mover.isAtTop() || inPlace ? sizes() : new long[0];
        if (inPlace) {
            requireOwnPart(dest, src, sizes, sameStart);
        }
        if (!fits) {
            mover.agreeThatItFits("collect", dest, total);
        }
        long at = 0;
        long ownAt = 0;
        for (int rank = 0; rank < size && mover.isAtTop(); at += sizes[rank++]) {
            if (rank == me) {
                ownAt = at;
            } else {
                mover.pull(dest, at, rank, inPlace ? dest : src, inPlace ? at : 0, sizes[rank]);
            }
        }
        mover.finishStepCopying(dest, ownAt, src, 0, inPlace || !mover.isAtTop() ? 0 : src.byteSize());
        mover.spreadDown(dest, total);
    }

    private long[] sizes() {
        if (!voting.stages().allReadAll()) {
            return voting.offersOf(size, rank -> rank);
        }
        long[] sizes = new long[size];
        for (int rank = 0; rank < size; rank++) {
            sizes[rank] = voting.stages().wordOf(rank, BYTES);
        }
        return sizes;
    }

    /** Where all pass the same slice, all have made the same mistake, though it happens to be member 0's own part. */
    private void requireOwnPart(Span dest, Span src, long[] sizes, boolean sameStart) {
        long before = Arrays.stream(sizes, 0, me).sum();
        boolean misplaced = src.byteSize() > 0 && !(dest.contains(src) && src.offset() == dest.offset() + before);
        if (misplaced
                || (sameStart && Arrays.stream(sizes).filter(bytes -> bytes > 0).count() > 1)) {
            throw voting.reject(new IllegalArgumentException("PE "
                    + team.members().pe(me)
                    + ": collect: dest and src overlap, which they may only if every member's src is its own part of dest;"
                    + " this one's starts at index " + before / src.type().width()));
        }
        voting.sync();
    }

    /** Each record is a member's rank, its part's length, and the part. Once the sums are past the limit, none is sent. */
    private final class Parts implements Rider {
        private final Span dest;
        private final Span src;

        Parts(Span dest, Span src) {
            this.dest = dest;
            this.src = src;
        }

        @Override
        public void load() {
            parts.clear();
            int[] group = team.topology().group();
            for (int index = 0; index < group.length && allCame(RideLimits.RIDER_BYTES); index++) {
                int bytes = (int) voting.stages().wordOf(index, BYTES);
                if (bytes > 0) {
                    mover.read(group[index], src, 0, parts.addRecord(group[index], bytes, bytes));
                }
            }
        }

        @Override
        public MemorySegment outgoing(int distance) {
            MemorySegment all = allCame(RideLimits.RIDER_BYTES) ? parts.all() : MemorySegment.NULL;
            if (distance == HAND_IN) {
                // They come back with all the others.
                parts.clear();
            }
            return all;
        }

        @Override
        public MemorySegment roomFor(int bytes) {
            return parts.extend(bytes);
        }

        @Override
        public void merge(int distance, boolean theirsIsLower) {}

        @Override
        public void store() {
            if (!allCame(RideLimits.RIDER_BYTES)) {
                return;
            }
            int[] recordOf = new int[size];
            Arrays.fill(recordOf, -1);
            for (int at = 0; at < parts.length(); at += RiderBuffer.recordBytes(parts.secondOf(at))) {
                recordOf[parts.firstOf(at)] = at;
            }
            long place = 0;
            for (int at : recordOf) {
                if (at >= 0) {
                    mover.writeToGroup(dest, place, parts.bytesOf(at, parts.secondOf(at)));
                    place += parts.secondOf(at);
                }
            }
            mover.complete();
        }
    }
}
