package io.jshmem.runtime.collective;

import io.jshmem.runtime.collective.InPlace.Move;
import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.Attachments;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import java.util.function.IntToLongFunction;

/**
 * Joins the members' parts, whose lengths only the round tells. So each member attaches a short part in hope, and the
 * ballots' sums say whether all did.
 */
public final class Collects {
    /** In place of where src starts in dest. */
    public static final long APART = -1;

    public static final long ASTRIDE = -2;

    // The ballot's words.
    private static final int BYTES = 0;
    private static final int LONGEST = 1;
    private static final int SMALLEST_DEST = 2;
    private static final int START_AND_FLAGS = 3;
    private static final int WORDS = 4;

    private static final long OVERLAPS = 1;
    private static final long OUTSIDE_DEST = 2;
    private static final long STARTS_DIFFER = 4;
    private static final int FLAG_BITS = 3;

    private final TeamState team;
    private final TeamVoting voting;
    private final Exchanges exchanges;
    private final int me;
    private final int size;

    public Collects(TeamState team, Exchanges exchanges) {
        this.team = team;
        this.exchanges = exchanges;
        voting = team.voting();
        me = team.members().myRank();
        size = team.members().size();
    }

    /**
     * Returns the total number of elements.
     *
     * @param within where src starts in dest, if it lies there; else {@link #APART}, or {@link #ASTRIDE} its edge
     */
    public long collect(Operand dest, Operand src, long within) {
        Span symmetric = src.span();
        long mine = src.byteSize();
        long[] payload = voting.payload();
        payload[BYTES] = mine;
        payload[LONGEST] = mine;
        payload[SMALLEST_DEST] = dest.byteSize();
        payload[START_AND_FLAGS] = (symmetric == null ? 0 : symmetric.offset() << FLAG_BITS)
                | (within != APART && mine > 0 ? OVERLAPS : 0)
                | (within < 0 ? OUTSIDE_DEST : 0);
        Attachments attachments = voting.attachments();
        attachments.open(WORDS, null).add(src.buffer(), 0, isShort(src, mine) ? mine : 0);
        long source = symmetric == null ? src.identity() : symmetric.storage().id();
        voting.agree(Signature.of("collect", dest.identity(), source, 0), WORDS, Collects::combine);
        long total = payload[BYTES];
        boolean plain = (payload[START_AND_FLAGS] & (OVERLAPS | STARTS_DIFFER)) == 0;
        if (plain && total <= payload[SMALLEST_DEST] && isShort(src, payload[LONGEST])) {
            long at = 0;
            for (int rank = 0; rank < size; rank++) {
                long bytes = rank == me ? mine : attachments.find(rank);
                if (rank == me) {
                    dest.buffer().copyFrom(at, src.buffer(), 0, bytes);
                } else {
                    attachments.copy(rank, 0, dest.buffer(), at, bytes);
                }
                at += bytes;
            }
            Guarded.conclude(voting, dest, src);
        } else {
            collectLong(dest, src, within, payload.clone());
        }
        return src.elementsIn(total);
    }

    private static long combine(int word, long a, long b) {
        return switch (word) {
            case BYTES -> a + b;
            case LONGEST -> Math.max(a, b);
            case SMALLEST_DEST -> Math.min(a, b);
            default -> a | b | (a >>> FLAG_BITS == b >>> FLAG_BITS ? 0 : STARTS_DIFFER);
        };
    }

    /** Whether all parts can be attached, if none is longer. */
    private boolean isShort(Operand src, long bytes) {
        return voting.attachments().fit(bytes, bytes * size, size) && !exchanges.inPlace.isBetter(src, bytes * size);
    }

    private void collectLong(Operand dest, Operand src, long within, long[] sums) {
        long flags = sums[START_AND_FLAGS];
        boolean plain = (flags & (OVERLAPS | STARTS_DIFFER)) == 0;
        if (!plain && (flags & OVERLAPS) == 0 && (flags & OUTSIDE_DEST) != 0) {
            // The parts start at different indices of an array that is not dest, so this throws.
            voting.agree(Signature.of("collect", dest.identity(), src.identity(), 1));
        }
        IntToLongFunction starts = starts(src.byteSize(), sums);
        if (!plain) {
            requireOwnPart(src, within, starts, (flags & STARTS_DIFFER) == 0 && src.byteSize() < sums[BYTES]);
        }
        if (sums[BYTES] > sums[SMALLEST_DEST]) {
            exchanges.agreeThatItFits("collect", dest, sums[BYTES]);
        }
        if (exchanges.inPlace.canReach(src)) {
            exchanges.inPlace.pull(dest, plain ? src : dest, rank -> {
                long at = starts.applyAsLong(rank);
                return new Move(at, plain ? 0 : at, !plain && rank == me ? 0 : starts.applyAsLong(rank + 1) - at);
            });
            return;
        }
        team.stream(() -> {
            dest.buffer().copyFrom(starts.applyAsLong(me), src.buffer(), 0, within >= 0 ? 0 : src.byteSize());
            exchanges.pipelines.allGather(dest.buffer(), starts);
        });
        Guarded.conclude(voting, dest, src);
    }

    /** Where each member's part starts, and then their end. */
    private IntToLongFunction starts(long mine, long[] sums) {
        long longest = sums[LONGEST];
        if (longest * size == sums[BYTES]) {
            return rank -> rank * longest;
        }
        long[] ends = new long[size];
        voting.gather(new long[] {mine}, ends);
        for (int rank = 1; rank < size; rank++) {
            ends[rank] += ends[rank - 1];
        }
        return rank -> rank == 0 ? 0 : ends[rank - 1];
    }

    /**
     * A symmetric src must be its member's own part on all members or on none. Where all pass the same slice, all have made
     * the same mistake, though it happens to be member 0's own part.
     */
    private void requireOwnPart(Operand src, long within, IntToLongFunction starts, boolean sameSlice) {
        long before = starts.applyAsLong(me);
        boolean symmetric = src.span() != null;
        boolean misplaced = symmetric ? within != before || sameSlice : within != before && within != APART;
        if (misplaced && src.byteSize() > 0) {
            throw voting.reject(new IllegalArgumentException("PE "
                    + team.members().pe(me)
                    + ": collect: dest and src overlap, which they may only if every member's src is its own part of dest;"
                    + " this one's starts at index " + src.elementsIn(before)));
        }
        voting.sync();
    }
}
