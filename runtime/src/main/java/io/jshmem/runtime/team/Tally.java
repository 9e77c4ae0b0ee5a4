package io.jshmem.runtime.team;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.runtime.link.Buffer;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.Arrays;

/** A leader's {@link Ballot} with the attachments that it has merged so far. It grows as it is written. */
final class Tally extends Buffer {
    private long[] array = new long[Ballot.PAYLOAD + Ballot.MOST_WORDS];
    private MemorySegment memory = MemorySegment.ofArray(array);

    LongBuffer words = LongBuffer.wrap(array);

    /** The bytes of the attachments. */
    int attached;

    @Override
    public void read(long at, MemorySegment to, long toAt, long count) {
        MemorySegment.copy(memory, JAVA_BYTE, at, to, JAVA_BYTE, toAt, count);
    }

    @Override
    public void write(long at, MemorySegment from, long fromAt, long count) {
        reserve(at + count);
        MemorySegment.copy(from, JAVA_BYTE, fromAt, memory, JAVA_BYTE, at, count);
    }

    @Override
    public MemorySegment segment() {
        return memory;
    }

    void reserve(long bytes) {
        if (bytes > memory.byteSize()) {
            array = Arrays.copyOf(array, (int) (bytes + bytes / 4) / Long.BYTES + 1);
            memory = MemorySegment.ofArray(array);
            words = LongBuffer.wrap(array);
        }
    }
}
