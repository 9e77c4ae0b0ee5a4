package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.os.Unchecked;
import io.jshmem.spi.spml.Messenger;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Joins the messages of a PE's parcels. Those of one process come in a row. Callers hold the shared endpoint's lock. */
final class Reassembly {
    private final Map<Long, MemorySegment> begunBySource = new HashMap<>();
    private final ArrayDeque<MemorySegment> spare = new ArrayDeque<>();
    private volatile Messenger.Receiver receiver = (_, _, _) -> {};

    /** Needs no lock. */
    void deliverTo(Messenger.Receiver arrived) {
        receiver = arrived;
    }

    void acceptWhole(long address, int length) {
        receiver.arrived(Unchecked.MEMORY, address, length);
    }

    void acceptPart(long source, Chunk request, long payload) {
        if (request.done() == 0) {
            begunBySource.put(
                    source, spare.isEmpty() ? Arena.ofAuto().allocate(PsmMessenger.MOST_BYTES, 64) : spare.pop());
        }
        MemorySegment parcel = Objects.requireNonNull(begunBySource.get(source));
        MemorySegment.copy(Unchecked.MEMORY, JAVA_BYTE, payload, parcel, JAVA_BYTE, request.done(), request.length());
        if (request.last()) {
            spare.push(begunBySource.remove(source));
            receiver.arrived(parcel, 0, (int) request.operation().byteSize());
        }
    }
}
