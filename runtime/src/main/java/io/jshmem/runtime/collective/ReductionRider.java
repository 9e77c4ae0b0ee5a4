package io.jshmem.runtime.collective;

import io.jshmem.runtime.team.Rider;
import java.lang.foreign.MemorySegment;

/** Two partners both combine the lower one's sums with the higher one's, and so get the same bits. */
record ReductionRider(Reduction reduction, Accumulator sums, long bytes, int groupSize, Group group) implements Rider {
    /** Where a group's members keep their data. They are numbered by their place in the group. */
    interface Group {
        void read(int index, MemorySegment into);

        void writeToAll(MemorySegment results);
    }

    @Override
    public void load() {
        group.read(0, sums.results(bytes));
        for (int index = 1; index < groupSize; index++) {
            group.read(index, sums.operands(bytes));
            sums.combine(reduction, bytes);
        }
    }

    @Override
    public MemorySegment outgoing(int distance) {
        return sums.results(bytes);
    }

    @Override
    public MemorySegment roomFor(int arriving) {
        return sums.operands(arriving);
    }

    @Override
    public void merge(int distance, boolean theirsIsLower) {
        if (theirsIsLower) {
            sums.swap();
        }
        if (distance != HAND_BACK) {
            sums.combine(reduction, bytes);
        }
    }

    @Override
    public void store() {
        group.writeToAll(sums.results(bytes));
    }
}
