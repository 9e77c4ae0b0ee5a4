package io.jshmem.runtime.team;

import io.jshmem.memheap.Segment;
import io.jshmem.memheap.Sizes;
import io.jshmem.spi.NoMemoryException;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/**
 * The scratch of a PE's teams, in the first segment's private area: a slot for each. Records come in pairs, used in turn,
 * since a member may be one round ahead of another. Words that different PEs write lie 128 bytes apart, because cores
 * fetch cache lines in pairs.
 *
 * <pre>
 * slot:  | own record x2 | result x2 | bells | farewells | note | stage x2 | inbox: steps x 2 records | table: nPes + 1 longs |
 * </pre>
 */
public final class ScratchPool {
    static final int WORLD_SLOT = 0;
    static final int SHARED_SLOT = 1;

    static final long APART = 128;
    static final long RECORD_BYTES = 64;
    static final long NOTE_BYTES = 1024;

    static final long OWN = 0;
    static final long RESULT = OWN + 2 * APART;
    static final long ARRIVAL_BELL = RESULT + 2 * APART;
    static final long RELEASE_BELL = ARRIVAL_BELL + Integer.BYTES;
    static final long FAREWELLS = ARRIVAL_BELL + APART;
    static final long NOTE = FAREWELLS + APART;
    static final long STAGE = NOTE + NOTE_BYTES;
    static final long INBOX = STAGE + 2 * Stages.BYTES;

    private final Segment segment;
    private final long start;
    private final long table;
    private final long slotBytes;
    private final int slots;
    private final BitSet taken = new BitSet();
    private int backedSlots;

    /** Takes the slots of the two predefined teams. */
    public ScratchPool(Segment segment, long start, int nPes, int slots) {
        this.segment = segment;
        this.start = start;
        this.slots = slots;
        table = tableOffset(nPes);
        slotBytes = slotBytes(nPes);
        backedSlots = SHARED_SLOT + 1;
        segment.commit(start, backedSlots * slotBytes);
        taken.set(0, backedSlots);
    }

    public static long byteSize(int nPes, int slots) {
        return Sizes.roundUp(slots * slotBytes(nPes), Sizes.PAGE);
    }

    /** A zeroed slot, or {@link NoMemoryException}. */
    synchronized int take() {
        int slot = taken.nextClearBit(0);
        if (slot >= slots) {
            throw new NoMemoryException("it belongs to " + slots + " teams; destroy one, or raise runtime.max-teams");
        }
        if (slot >= backedSlots) {
            segment.commit(offsetOf(slot), slotBytes);
            backedSlots++;
        }
        taken.set(slot);
        local(slot).asSlice(0, STAGE).fill((byte) 0);
        local(slot).asSlice(INBOX, table - INBOX).fill((byte) 0);
        return slot;
    }

    synchronized void giveBack(int slot) {
        taken.clear(slot);
    }

    Segment segment() {
        return segment;
    }

    long offsetOf(int slot) {
        return start + slot * slotBytes;
    }

    long table() {
        return table;
    }

    MemorySegment local(int slot) {
        return within(segment.region().parts().getFirst(), slot);
    }

    MemorySegment within(MemorySegment firstSegment, int slot) {
        return firstSegment.asSlice(offsetOf(slot), slotBytes);
    }

    private static long tableOffset(int nPes) {
        int steps = Integer.SIZE - Integer.numberOfLeadingZeros(nPes);
        return INBOX + steps * 2L * RECORD_BYTES;
    }

    private static long slotBytes(int nPes) {
        return Sizes.roundUp(tableOffset(nPes) + (nPes + 1L) * Long.BYTES, APART);
    }
}
