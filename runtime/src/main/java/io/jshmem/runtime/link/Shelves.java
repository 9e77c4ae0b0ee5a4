package io.jshmem.runtime.link;

import io.jshmem.memheap.PeerKey;
import io.jshmem.memheap.Segment;
import io.jshmem.runtime.progress.Bell;
import io.jshmem.spi.Job;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;

/** The way of parcels to PEs that no messenger reaches. It needs only a transport's gets and atomics. */
public final class Shelves {
    /** Operations on a peer that is not mapped. Additions to one PE take effect in order. */
    public interface FarAccess {
        void get(PeerKey key, long offset, MemorySegment destination);

        void add(PeerKey key, long offset, long value);
    }

    private final ShelfLayout layout;
    private final Segment first;
    private final long start;
    private final MemorySegment own;
    private final int myPlace;
    private final boolean neighboursMapped;
    private final Job job;
    private final FarAccess far;
    private final BitSet readFrom = new BitSet();
    private volatile ShelfReader[] readers = {};
    private long newsSeen;

    /** {@code neighboursMapped} must be the same on all PEs, since writer and reader must take the same way. */
    public Shelves(Job job, ShelfLayout layout, Segment first, long start, boolean neighboursMapped, FarAccess far) {
        this.job = job;
        this.layout = layout;
        this.first = first;
        this.start = start;
        this.neighboursMapped = neighboursMapped;
        this.far = far;
        own = first.region().slice(start, layout.byteSize());
        myPlace = layout.placeOf(job.myPe());
    }

    /** Backs the words that peers write. Call it before the last vote of start-up. */
    public static void prepare(ShelfLayout layout, Segment first, long start) {
        first.commit(start, layout.shelf(0));
    }

    Bell bell() {
        return new Bell(own, ShelfLayout.BELL);
    }

    Carrier writerFor(int pe) {
        int place = layout.placeOf(pe);
        first.commit(start + layout.shelf(place), layout.shelfBytes());
        return new ShelfWriter(own, layout, myPlace, place, peer(pe));
    }

    /** Any thread may ask, for a hint. */
    boolean haveRecords() {
        for (ShelfReader reader : readers) {
            if (reader.hasRecords()) {
                return true;
            }
        }
        return news() != newsSeen;
    }

    /** Takes from each shelf that has records, and says whether any had. */
    boolean take(boolean mayUseTransport, ParcelPool pool, Consumer<Parcel> arrived) {
        long news = news();
        if (news != newsSeen) {
            newsSeen = news;
            findNewWriters(pool);
        }
        boolean any = false;
        for (ShelfReader reader : readers) {
            if ((mayUseTransport || reader.isMapped()) && reader.hasRecords()) {
                reader.take(arrived);
                any = true;
            }
        }
        return any;
    }

    private long news() {
        return (long) ShelfPeer.WORD.getAcquire(own, ShelfLayout.NEWS_BY_CPU)
                + (long) ShelfPeer.WORD.getAcquire(own, ShelfLayout.NEWS_BY_TRANSPORT);
    }

    private void findNewWriters(ParcelPool pool) {
        for (int place = readFrom.nextClearBit(0);
                place < layout.placesInUse();
                place = readFrom.nextClearBit(place + 1)) {
            if ((long) ShelfPeer.WORD.getAcquire(own, layout.written(place)) != 0) {
                ShelfReader[] more = Arrays.copyOf(readers, readers.length + 1);
                more[readers.length] = new ShelfReader(own, layout, myPlace, place, peer(layout.peAt(place)), pool);
                readers = more;
                readFrom.set(place);
            }
        }
    }

    private ShelfPeer peer(int pe) {
        PeerKey key = first.peer(pe);
        if (!neighboursMapped || !job.isNeighbour(pe)) {
            return new ShelfPeer(key, start, null, null, far);
        }
        MemorySegment area = Objects.requireNonNull(key.memory()).asSlice(start, layout.byteSize());
        return new ShelfPeer(key, start, area, new Bell(area, ShelfLayout.BELL), far);
    }
}
