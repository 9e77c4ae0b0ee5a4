package io.jshmem.runtime.link;

import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.concurrent.atomic.AtomicBoolean;

/** A peer's ring for us; see {@link RingWriter}. Any thread may read it. */
final class RingReader {
    private final Inbound inbound;
    private final RingPeer peer;
    private final LongBuffer table;
    private final int writtenWord;
    private final int readWord;
    private final long start;
    private final int size;
    private final boolean mapped;
    private final MemorySegment ring;
    private final LongBuffer words;

    /** Taken in place of the inbound lock while a ring that is not mapped is fetched, which waits for the transport. */
    private final AtomicBoolean fetching = new AtomicBoolean();

    private long read;
    private long acknowledged;

    RingReader(Inbound inbound, LongBuffer table, RingLayout layout, int myPlace, int peersPlace, RingPeer peer) {
        this.inbound = inbound;
        this.table = table;
        this.peer = peer;
        writtenWord = layout.written(peersPlace);
        readWord = layout.read(myPlace);
        start = layout.ring(myPlace);
        size = layout.ringBytes();
        MemorySegment area = peer.area();
        mapped = area != null;
        ring = area != null ? area.asSlice(start, size) : MemorySegment.NULL;
        words = Words.of(ring);
    }

    boolean isMapped() {
        return mapped;
    }

    /** A hint, unless the caller holds the lock. */
    boolean hasRecords() {
        return mapped
                ? Words.getAcquire(words, position() / Long.BYTES) != 0
                : Words.getAcquire(table, writtenWord) > read;
    }

    /** Takes one record from a mapped ring: the one after it may belong to a receive that is not yet posted. */
    boolean poll() {
        if (!hasRecords()) {
            return false;
        }
        synchronized (inbound) {
            if (hasRecords()) {
                take(ring, words, position());
                acknowledge();
            }
        }
        return true;
    }

    /** Takes the records of a ring that is not mapped, up to its end. */
    boolean fetch() {
        if (!hasRecords() || !fetching.compareAndSet(false, true)) {
            return false;
        }
        try {
            int bytes = (int) Math.min(Words.getAcquire(table, writtenWord) - read, size - position());
            long[] copy = new long[bytes / Long.BYTES];
            MemorySegment memory = MemorySegment.ofArray(copy);
            if (bytes > 0) {
                peer.get(start + position(), memory);
            }
            synchronized (inbound) {
                for (long first = read; read - first < bytes; ) {
                    take(memory, LongBuffer.wrap(copy), (int) (read - first));
                }
            }
            acknowledge();
            return true;
        } finally {
            fetching.set(false);
        }
    }

    private void take(MemorySegment memory, LongBuffer record, int at) {
        int index = at / Long.BYTES;
        int bytes = (int) record.get(index);
        if (bytes == RingWriter.PADDING) {
            read += size - position();
            return;
        }
        inbound.arrive(
                record.get(index + 1),
                record.get(index + 2),
                record.get(index + 3),
                memory,
                (long) at + Parcel.HEADER_BYTES,
                bytes - Parcel.HEADER_BYTES);
        read += RingWriter.recordBytes(bytes);
    }

    private void acknowledge() {
        if (read - acknowledged >= size / 8) {
            peer.raise(readWord, acknowledged, read);
            acknowledged = read;
        }
    }

    private int position() {
        return (int) read & (size - 1);
    }
}
