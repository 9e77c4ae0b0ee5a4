package io.jshmem.runtime.team;

import io.jshmem.memheap.Segment;
import io.jshmem.memheap.Sizes;
import io.jshmem.spi.NoMemoryException;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Objects;

/**
 * The scratch of a PE's teams, in the first segment's private area: a slot for each, which its neighbours read. The two
 * ballots are used in turn, since a member may be one round ahead of another. Words that different PEs write lie 128 bytes
 * apart, because cores fetch cache lines in pairs.
 *
 * <pre>
 * slot:  | ballot and its attachment x2 | bells | farewells |
 * </pre>
 */
public final class ScratchPool {
    static final int WORLD_SLOT = 0;
    static final int SHARED_SLOT = 1;

    private static final int APART = 128;

    static final int BALLOT_BYTES = APART + Attachments.SHARED_BYTES;
    static final int ARRIVAL_BELL = 2 * BALLOT_BYTES;
    static final int RELEASE_BELL = ARRIVAL_BELL + Integer.BYTES;
    static final int FAREWELLS = ARRIVAL_BELL + APART;
    private static final long SLOT_BYTES = FAREWELLS + APART;

    private final Segment segment;
    private final long start;
    private final int slots;
    private final BitSet taken = new BitSet();
    private int backedSlots;

    /** Takes the slots of the two predefined teams. */
    public ScratchPool(Segment segment, long start, int slots) {
        this.segment = segment;
        this.start = start;
        this.slots = slots;
        backedSlots = SHARED_SLOT + 1;
        segment.commit(start, backedSlots * SLOT_BYTES);
        taken.set(0, backedSlots);
    }

    public static long byteSize(int slots) {
        return Sizes.roundUp(slots * SLOT_BYTES, Sizes.PAGE);
    }

    /** A zeroed slot, or {@link NoMemoryException}. */
    synchronized int take() {
        int slot = taken.nextClearBit(0);
        if (slot >= slots) {
            throw new NoMemoryException("it belongs to " + slots + " teams; destroy one, or raise runtime.max-teams");
        }
        if (slot >= backedSlots) {
            segment.commit(start + slot * SLOT_BYTES, SLOT_BYTES);
            backedSlots++;
        }
        taken.set(slot);
        own(slot).fill((byte) 0);
        return slot;
    }

    synchronized void giveBack(int slot) {
        taken.clear(slot);
    }

    MemorySegment own(int slot) {
        return segment.region().slice(start + slot * SLOT_BYTES, SLOT_BYTES);
    }

    /** The slot of a PE in our own group. */
    MemorySegment of(int pe, int slot) {
        return Objects.requireNonNull(segment.peer(pe).memory()).asSlice(start + slot * SLOT_BYTES, SLOT_BYTES);
    }
}
