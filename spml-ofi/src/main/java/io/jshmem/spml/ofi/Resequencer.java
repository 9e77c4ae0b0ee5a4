package io.jshmem.spml.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.os.Unchecked;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Puts one PE's numbered messages back in order: no provider promises the order in which receives complete. */
final class Resequencer {
    private final Map<Long, MemorySegment> early = new HashMap<>();
    private final Sink sink;
    private long next;

    /** Takes a message, whose memory ends with the call. */
    interface Sink {
        void accept(long address, long length);
    }

    Resequencer(Sink sink) {
        this.sink = sink;
    }

    void accept(long sequence, long address, long length) {
        if (sequence != next) {
            MemorySegment copy = Arena.ofAuto().allocate(length, Long.BYTES);
            MemorySegment.copy(Unchecked.MEMORY, JAVA_BYTE, address, copy, JAVA_BYTE, 0, length);
            early.put(sequence, copy);
            return;
        }
        sink.accept(address, length);
        next++;
        while (!early.isEmpty() && early.containsKey(next)) {
            MemorySegment kept = Objects.requireNonNull(early.get(next));
            sink.accept(kept.address(), kept.byteSize());
            // Only now, as the collector frees it.
            early.remove(next++);
        }
    }
}
