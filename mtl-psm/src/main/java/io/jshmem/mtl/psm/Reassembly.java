package io.jshmem.mtl.psm;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Joins the messages of a PE's parcels. Those of one process come in a row. Callers hold the hub's lock. */
final class Reassembly {
    private final Map<Long, MemorySegment> begunBySource = new HashMap<>();
    private final ArrayDeque<MemorySegment> spare = new ArrayDeque<>();
    private volatile Consumer<MemorySegment> receiver = _ -> {};

    /** Needs no lock. */
    void deliverTo(Consumer<MemorySegment> arrived) {
        receiver = arrived;
    }

    void acceptWhole(MemorySegment parcel) {
        receiver.accept(parcel);
    }

    void acceptPart(long source, Chunk request, MemorySegment payload) {
        if (request.done() == 0) {
            begunBySource.put(
                    source, spare.isEmpty() ? Arena.ofAuto().allocate(PsmMessenger.MOST_BYTES, 64) : spare.pop());
        }
        MemorySegment parcel = Objects.requireNonNull(begunBySource.get(source));
        MemorySegment.copy(payload, 0, parcel, request.done(), request.length());
        if (request.last()) {
            spare.push(begunBySource.remove(source));
            receiver.accept(parcel.asSlice(0, request.operation().byteSize()));
        }
    }
}
