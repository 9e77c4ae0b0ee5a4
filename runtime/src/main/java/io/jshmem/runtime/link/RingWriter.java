package io.jshmem.runtime.link;

import io.jshmem.os.BulkCopy;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Our ring for one peer, in our own memory. Each record is a parcel that starts on a cache line. Its first word, written
 * last, is its size with the header; or {@link #PADDING}, where the next parcel did not fit before the ring's end.
 *
 * <p>A peer that maps the ring watches the next record's first word, which is zero until then; so a small parcel costs it
 * one cache miss. Any other peer is told how much has been written.
 */
final class RingWriter implements Carrier {
    static final int LINE = 64;
    static final long PADDING = -1;

    /** Short enough that the reader copies one piece while we write the next. */
    private static final int SHORTEST_PIECE = 16 << 10;

    private static final int LONGEST_PIECE = 128 << 10;

    /** A ring that stays full for longer has a reader that computes. */
    private static final long FULL_NANOS = 50_000;

    private final MemorySegment ring;
    private final LongBuffer words;
    private final LongBuffer table;
    private final int size;
    private final int readWord;
    private final int writtenWord;
    private final RingPeer peer;
    private final boolean mapped;
    private final AtomicBoolean telling = new AtomicBoolean();
    private final AtomicLong announced = new AtomicLong();
    private final AtomicLong committed = new AtomicLong();

    // Under the link's lock.
    private long written;
    private long knownRead;
    private long fullSince;

    RingWriter(MemorySegment own, LongBuffer table, RingLayout layout, int myPlace, int peersPlace, RingPeer peer) {
        this.table = table;
        this.peer = peer;
        size = layout.ringBytes();
        ring = own.asSlice(layout.ring(peersPlace), size);
        words = Words.of(ring);
        readWord = layout.read(peersPlace);
        writtenWord = layout.written(myPlace);
        mapped = peer.area() != null;
    }

    static int recordBytes(int withHeader) {
        return (withHeader + LINE - 1) & -LINE;
    }

    @Override
    public int pieceBytes(long messageBytes) {
        return Math.min(Math.clamp((messageBytes / 4) & -LINE, SHORTEST_PIECE, LONGEST_PIECE), size / 4 - LINE);
    }

    /** In one piece of over 325 bytes, which the JIT compiles once and inlines into none of its many callers. */
    @Override
    public boolean offer(long port, long stamp, long info, Buffer body, long at, int length) {
        int bytes = recordBytes(Parcel.HEADER_BYTES + length);
        int start = (int) written & (size - 1);
        // Padding counts only once the parcel fits too, so that the peer never has to be told of it alone.
        int padding = start + bytes > size ? size - start : 0;
        // A line stays free, for the zero that ends the records.
        long mustBeRead = written + padding + bytes + LINE - size;
        if (knownRead < mustBeRead) {
            knownRead = Words.getAcquire(table, readWord);
            if (knownRead < mustBeRead) {
                long now = System.nanoTime();
                fullSince = fullSince == 0 ? now : fullSince;
                peer.wake(now - fullSince > FULL_NANOS);
                return false;
            }
            fullSince = 0;
        }
        int index = padding > 0 ? 0 : start / Long.BYTES;
        long place = (long) index * Long.BYTES + Parcel.HEADER_BYTES;
        // libc takes the reader's cache lines without fetching them, which between two dies halves the time.
        // Its slices are garbage, of which mail promises to make none.
        MemorySegment whole = length > SHORTEST_PIECE && Parcel.kindOf(port) == Parcel.TEAM ? body.segment() : null;
        if (whole != null) {
            BulkCopy.copy(whole, at, ring, place, length);
        } else {
            body.read(at, ring, place, length);
        }
        written += padding + bytes;
        words.put(((int) written & (size - 1)) / Long.BYTES, 0);
        words.put(index + 1, port);
        words.put(index + 2, stamp);
        words.put(index + 3, info);
        Words.setRelease(words, index, Parcel.HEADER_BYTES + length);
        if (padding > 0) {
            Words.setRelease(words, start / Long.BYTES, PADDING);
        }
        committed.setRelease(written);
        return true;
    }

    @Override
    public void announce(boolean urgent) {
        if (!mapped || announced.get() == 0) {
            tellWritten();
        }
        peer.wake(urgent);
    }

    /**
     * A peer that does not map the ring reads up to the sum of our additions. They go one at a time and in order, so that
     * the sum always ends on a record.
     */
    private void tellWritten() {
        while (committed.get() > announced.get() && telling.compareAndSet(false, true)) {
            try {
                long from = announced.get();
                long to = committed.get();
                peer.raise(writtenWord, from, to);
                if (from == 0) {
                    peer.tellNews();
                }
                announced.set(to);
            } finally {
                telling.set(false);
            }
        }
    }
}
