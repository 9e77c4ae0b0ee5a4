package io.jshmem.runtime.link;

import io.jshmem.spi.spml.Messenger;
import java.lang.foreign.MemorySegment;

/** Sends by a transport's messenger. That may reorder, so the first word has the sender and the parcel's number. */
final class MessengerCarrier implements Carrier {
    /** The receiver copies one piece while the next travels. Longer ones overlap less, and leave the cache. */
    private static final int PIECE_BYTES = 128 << 10;

    private final Messenger messenger;
    private final ParcelPool pool;
    private final int myPe;
    private final int pe;
    private final byte[] head = new byte[Parcel.HEADER_BYTES + Links.HEADER_ROOM / 2];
    private final MemorySegment headMemory = MemorySegment.ofArray(head);
    private final int pieceBytes;
    private int number;

    MessengerCarrier(Messenger messenger, ParcelPool pool, int myPe, int pe) {
        this.messenger = messenger;
        this.pool = pool;
        this.myPe = myPe;
        this.pe = pe;
        pieceBytes = Math.min(messenger.maxBytes() - Links.HEADER_ROOM, PIECE_BYTES) & -64;
    }

    @Override
    public int pieceBytes(long messageBytes) {
        return pieceBytes;
    }

    @Override
    public boolean offer(long port, long stamp, long info, Buffer body, long at, int length) {
        ParcelBytes.putLong(head, 0, (long) number << Integer.SIZE | myPe);
        ParcelBytes.putLong(head, 8, port);
        ParcelBytes.putLong(head, 16, stamp);
        ParcelBytes.putLong(head, 24, info);
        boolean sent;
        if (length <= head.length - Parcel.HEADER_BYTES) {
            body.read(at, headMemory, Parcel.HEADER_BYTES, length);
            sent = messenger.trySend(pe, head, Parcel.HEADER_BYTES + length, headMemory, 0, 0);
        } else {
            sent = offerLong(body, at, length);
        }
        number += sent ? 1 : 0;
        return sent;
    }

    private boolean offerLong(Buffer body, long at, int length) {
        MemorySegment direct = body.segment();
        if (direct != null) {
            return messenger.trySend(pe, head, Parcel.HEADER_BYTES, direct, at, length);
        }
        Parcel copy = pool.take(length);
        body.read(at, copy.memory, 0, length);
        boolean sent = messenger.trySend(pe, head, Parcel.HEADER_BYTES, copy.memory, 0, length);
        pool.giveBack(copy);
        return sent;
    }
}
