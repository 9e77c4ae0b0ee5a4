package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Our shelf for one peer: a ring of records in our own memory. Each starts on a cache line, with a word that is written
 * last. A parcel that meets the ring's end, or finds too little room, is cut into several records.
 *
 * <pre>
 * | parcel's length:4  this record's length:4 | bytes | padding |
 * </pre>
 *
 * A peer that maps the ring watches the next record's word, which is zero until then; so a small parcel costs it one
 * cache miss. Any other peer is told how much has been written.
 */
final class ShelfWriter implements Carrier {
    static final int LINE = 64;

    private final MemorySegment own;
    private final MemorySegment ring;
    private final long readWord;
    private final long writtenWord;
    private final ShelfPeer peer;
    private final AtomicLong announced = new AtomicLong();
    private final AtomicLong pushed = new AtomicLong();

    // Under the link's lock.
    private long written;
    private long knownRead;

    ShelfWriter(MemorySegment own, ShelfLayout layout, int myPlace, int peersPlace, ShelfPeer peer) {
        this.own = own;
        this.peer = peer;
        ring = own.asSlice(layout.shelf(peersPlace), layout.shelfBytes());
        readWord = layout.read(peersPlace);
        writtenWord = layout.written(myPlace);
    }

    static int recordBytes(int length) {
        return (Long.BYTES + length + LINE - 1) & -LINE;
    }

    @Override
    public int push(byte[] parcel, int done, int length) {
        long mask = ring.byteSize() - 1;
        while (done < length) {
            if (room() < recordBytes(length - done)) {
                knownRead = (long) ShelfPeer.WORD.getAcquire(own, readWord);
            }
            long at = written & mask;
            int piece = (int) Math.min(length - done, Math.min(room(), ring.byteSize() - at) - Long.BYTES);
            if (piece <= 0) {
                break;
            }
            written += recordBytes(piece);
            ring.set(JAVA_LONG, written & mask, 0);
            MemorySegment.copy(parcel, done, ring, JAVA_BYTE, at + Long.BYTES, piece);
            ShelfPeer.WORD.setRelease(ring, at, (long) length << Integer.SIZE | piece);
            done += piece;
        }
        pushed.setRelease(written);
        return done;
    }

    @Override
    public void announce() {
        if (peer.mapped() == null || announced.get() == 0) {
            tellWritten();
        }
        peer.ring();
    }

    private void tellWritten() {
        long to = pushed.get();
        long from = announced.getAndAccumulate(to, Math::max);
        if (to > from) {
            peer.raise(writtenWord, from, to);
            peer.tellNews();
        }
    }

    /** A line stays free, for the zero that ends the records. */
    private long room() {
        return ring.byteSize() - (written - knownRead) - LINE;
    }
}
