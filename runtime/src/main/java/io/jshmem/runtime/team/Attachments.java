package io.jshmem.runtime.team;

import io.jshmem.runtime.link.Buffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Small data that travels with the ballots, so that its collective takes one round. The round's schedule never depends
 * on it, and it is dropped as soon as a ballot disagrees.
 *
 * <p>In a small team on one node, each member reads the others' attachments where they lie. Otherwise the leaders merge
 * them on the way: with a {@link Reducer} into one, and without into a list of entries.
 *
 * <pre>
 * entry:  | rank:4 length:4 | bytes, padded to 8 |
 * </pre>
 */
public final class Attachments {
    /** The room beside a ballot in shared memory. */
    static final int SHARED_BYTES = 8 << 10;

    /** Where each member is alone on its node. Above it, sending the data in each step costs more than a round. */
    private static final int LEADERS_BYTES = 65 << 10;

    /** Combines {@code other}, which is that of higher ranks, into {@code sums}. */
    @FunctionalInterface
    public interface Reducer {
        void combine(Buffer sums, long at, Buffer other, long otherAt, long bytes);
    }

    private final Rounds rounds;
    private final boolean shared;
    private final boolean merges;
    private final int capacity;

    /** Ours, and the one that a partner sent. */
    Tally tally = new Tally();

    Tally arrived = new Tally();

    // What was attached for the next round.
    private @Nullable Reducer reducer;
    private int start;
    private int ownBytes;

    // After the round.
    private int place;
    private int cursor;

    Attachments(Rounds rounds, Topology topology) {
        this.rounds = rounds;
        shared = topology.allReadAll();
        merges = !shared && topology.leads();
        capacity = !shared && topology.largestGroup() == 1 ? LEADERS_BYTES : SHARED_BYTES;
    }

    /** Whether so many members can attach {@code bytes} together, if none has more than {@code longest}. */
    public boolean fit(long longest, long bytes, int members) {
        return shared ? longest <= SHARED_BYTES : bytes + 2L * Long.BYTES * members <= capacity;
    }

    /** Call it on every member before a round that has attachments, and {@code words} of payload. */
    public Attachments open(int words, @Nullable Reducer merger) {
        start = Ballot.bytesBefore(words);
        reducer = merger;
        ownBytes = 0;
        return this;
    }

    /** Appends to this member's attachment. */
    public void add(Buffer source, long at, long bytes) {
        if (bytes == 0) {
            return;
        }
        if (merges) {
            int end = start + (reducer == null ? Long.BYTES : 0) + ownBytes;
            try {
                tally.reserve(end + bytes + Long.BYTES);
            } catch (OutOfMemoryError e) {
                throw rounds.team.voting().reject(e);
            }
            source.read(at, tally.segment(), end, bytes);
        } else {
            source.read(at, rounds.own, rounds.nextBallot() + start + ownBytes, bytes);
        }
        ownBytes += (int) bytes;
    }

    /**
     * After the round: the length of another member's attachment, or with a reducer and leaders that of the result. It
     * stays until we enter the next round.
     */
    public int find(int rank) {
        if (shared) {
            place = sharedPlace();
            return rounds.attachedBytes(rank);
        }
        int first = merges ? start : sharedPlace();
        int all = merges ? tally.attached : rounds.attachedBytes(0);
        place = first;
        if (reducer != null) {
            return all;
        }
        // Entries are mostly in the order in which they are asked for.
        for (int seen = 0, size; seen < all; seen += size, cursor += size) {
            cursor = cursor >= all ? 0 : cursor;
            long entry = (merges ? tally.words : rounds.wordsOf(0)).get((first + cursor) / Long.BYTES);
            size = entryBytes((int) entry);
            if (entry >>> Integer.SIZE == rank) {
                place = first + cursor + Long.BYTES;
                return (int) entry;
            }
        }
        return 0;
    }

    /** What holds that member's attachment. */
    public Buffer holder(int rank) {
        return merges ? tally : rounds.slotOf(shared ? rank : 0);
    }

    /** Where an attachment lies in a slot. */
    public int sharedPlace() {
        return rounds.lastBallot() + start;
    }

    /** Copies from what {@link #find} finds. */
    public void copy(int rank, long from, Buffer dest, long to, long bytes) {
        if (bytes > 0) {
            find(rank);
            dest.copyFrom(to, holder(rank), place + from, bytes);
        }
    }

    /** Returns the length of what was attached for this round, which is nothing for the next. */
    int seal(int myRank) {
        int bytes = ownBytes;
        ownBytes = 0;
        cursor = 0;
        tally.attached = reducer != null || bytes == 0 ? bytes : entryBytes(bytes);
        if (merges && reducer == null && bytes > 0) {
            tally.words.put(start / Long.BYTES, entry(myRank, bytes));
        }
        return bytes;
    }

    /** For a leader: merges in the attachment of a member of its group. */
    void mergeMember(int rank, Buffer slot, int ballotAt, int bytes) {
        int end = start + tally.attached;
        if (reducer != null) {
            reducer.combine(tally, start, slot, (long) ballotAt + start, bytes);
        } else if (tally.attached + entryBytes(bytes) <= capacity) {
            tally.reserve((long) end + entryBytes(bytes));
            tally.words.put(end / Long.BYTES, entry(rank, bytes));
            slot.read((long) ballotAt + start, tally.segment(), (long) end + Long.BYTES, bytes);
            tally.attached += entryBytes(bytes);
        }
    }

    /** For a leader: merges in what has {@link #arrived}. Entries past the capacity are dropped, as {@link #fit} tells all. */
    void mergeArrived(boolean theirsIsLower) {
        if (theirsIsLower || tally.attached == 0) {
            adoptArrived();
        }
        if (arrived.attached == 0) {
            return;
        }
        if (reducer != null) {
            reducer.combine(tally, start, arrived, start, arrived.attached);
        } else if (tally.attached + arrived.attached <= capacity) {
            tally.write((long) start + tally.attached, arrived.segment(), start, arrived.attached);
            tally.attached += arrived.attached;
        }
    }

    void adoptArrived() {
        Tally ours = tally;
        tally = arrived;
        arrived = ours;
    }

    /** For a leader: shows its group the outcome, and returns its length. */
    int publish(MemorySegment own, int ballotAt) {
        tally.read(start, own, (long) ballotAt + start, tally.attached);
        return tally.attached;
    }

    private static long entry(int rank, int bytes) {
        return (long) rank << Integer.SIZE | bytes;
    }

    private static int entryBytes(int bytes) {
        return Long.BYTES + ((bytes + Long.BYTES - 1) & -Long.BYTES);
    }
}
