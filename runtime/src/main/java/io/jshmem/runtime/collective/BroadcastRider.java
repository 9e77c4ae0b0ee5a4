package io.jshmem.runtime.collective;

import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.Rider;
import io.jshmem.runtime.team.Topology;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A leader that has the data passes it to each partner, which never has it yet. */
record BroadcastRider(Topology topology, Mover mover, RiderBuffer data, Span dest, Span src, int root)
        implements Rider {
    @Override
    public void load() {
        data.clear();
        if (Arrays.binarySearch(topology.group(), root) >= 0) {
            mover.read(root, src, 0, data.extend((int) src.byteSize()));
        }
    }

    @Override
    public MemorySegment outgoing(int distance) {
        return data.all();
    }

    @Override
    public MemorySegment roomFor(int bytes) {
        if (bytes > 0) {
            data.clear();
        }
        return data.extend(bytes);
    }

    @Override
    public void merge(int distance, boolean theirsIsLower) {}

    @Override
    public void store() {
        mover.writeToGroup(dest, 0, data.all());
        mover.complete();
    }
}
