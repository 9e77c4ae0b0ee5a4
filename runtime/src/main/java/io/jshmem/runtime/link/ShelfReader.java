package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A peer's shelf for us; see {@link ShelfWriter}. Only the thread that serves the links reads it. */
final class ShelfReader {
    private final MemorySegment own;
    private final long writtenWord;
    private final long readWord;
    private final long shelf;
    private final int shelfBytes;
    private final ShelfPeer peer;
    private final ParcelPool pool;
    private long read;
    private long acknowledged;
    private @Nullable Parcel partial;
    private int filled;

    ShelfReader(MemorySegment own, ShelfLayout layout, int myPlace, int peersPlace, ShelfPeer peer, ParcelPool pool) {
        this.own = own;
        this.peer = peer;
        this.pool = pool;
        writtenWord = layout.written(peersPlace);
        readWord = layout.read(myPlace);
        shelf = layout.shelf(myPlace);
        shelfBytes = layout.shelfBytes();
    }

    boolean isMapped() {
        return peer.mapped() != null;
    }

    /** Any thread may ask, for a hint. */
    boolean hasRecords() {
        MemorySegment mapped = peer.mapped();
        return mapped != null
                ? (long) ShelfPeer.WORD.getAcquire(mapped, shelf + position()) != 0
                : (long) ShelfPeer.WORD.getAcquire(own, writtenWord) > read;
    }

    /** Takes one record from a mapped shelf, since a look for the next would miss the cache; from another, all. */
    void take(Consumer<Parcel> arrived) {
        MemorySegment mapped = peer.mapped();
        if (mapped != null) {
            takeRecord(mapped, shelf + position(), arrived);
        } else {
            long waiting = (long) ShelfPeer.WORD.getAcquire(own, writtenWord) - read;
            int bytes = (int) Math.min(waiting, shelfBytes - position());
            MemorySegment copy = MemorySegment.ofArray(new long[bytes / Long.BYTES]);
            peer.transport().get(peer.key(), peer.start() + shelf + position(), copy);
            for (long first = read; read - first < bytes; ) {
                takeRecord(copy, read - first, arrived);
            }
        }
        if (read - acknowledged >= shelfBytes / 4) {
            peer.raise(readWord, acknowledged, read);
            acknowledged = read;
            peer.ring();
        }
    }

    private void takeRecord(MemorySegment memory, long at, Consumer<Parcel> arrived) {
        long lengths = memory.get(JAVA_LONG, at);
        int piece = (int) lengths;
        Parcel parcel = partial != null ? partial : pool.take((int) (lengths >>> Integer.SIZE));
        MemorySegment.copy(memory, JAVA_BYTE, at + Long.BYTES, parcel.bytes(), filled, piece);
        read += ShelfWriter.recordBytes(piece);
        filled += piece;
        if (filled < parcel.length()) {
            partial = parcel;
        } else {
            partial = null;
            filled = 0;
            arrived.accept(parcel);
        }
    }

    private long position() {
        return read & (shelfBytes - 1);
    }
}
