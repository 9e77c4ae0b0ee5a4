package io.jshmem.runtime.link;

import io.jshmem.memheap.PeerKey;
import io.jshmem.memheap.Segment;
import io.jshmem.runtime.progress.Bell;
import io.jshmem.spi.Job;
import io.jshmem.spi.spml.Channel;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** The way of parcels to PEs that no messenger reaches. It needs only a transport's gets and atomics. */
public final class Rings {
    private final RingLayout layout;
    private final Segment first;
    private final long start;
    private final MemorySegment own;
    private final LongBuffer table;
    private final int myPlace;
    private final boolean neighboursMapped;
    private final Job job;
    private final Channel channel;
    private final AtomicBoolean searching = new AtomicBoolean();
    private final BitSet readFrom = new BitSet();
    private volatile RingReader[] readers = {};
    private volatile long newsSeen;

    /** {@code neighboursMapped} must be the same on all PEs, since writer and reader must take the same way. */
    public Rings(Job job, RingLayout layout, Segment first, long start, boolean neighboursMapped, Channel channel) {
        this.job = job;
        this.layout = layout;
        this.first = first;
        this.start = start;
        this.neighboursMapped = neighboursMapped;
        this.channel = channel;
        own = first.region().slice(start, layout.byteSize());
        table = Words.of(own.asSlice(0, layout.ring(0)));
        myPlace = layout.placeOf(job.myPe());
    }

    /** Backs the words that peers write. Call it before the last vote of start-up. */
    public static void prepare(RingLayout layout, Segment first, long start) {
        first.commit(start, layout.ring(0));
    }

    Bell bell() {
        return new Bell(own, RingLayout.BELL);
    }

    /** Says whether every parcel is to ring our bell, and returns whether that is news. */
    boolean setAsleep(boolean asleep) {
        boolean changes = (table.get(RingLayout.ASLEEP) != 0) != asleep;
        if (changes) {
            table.put(RingLayout.ASLEEP, asleep ? 1 : 0);
        }
        return changes;
    }

    Carrier writerFor(int pe) {
        int place = layout.placeOf(pe);
        first.commit(start + layout.ring(place), layout.ringBytes());
        return new RingWriter(own, table, layout, myPlace, place, peer(pe));
    }

    boolean haveRecords() {
        for (RingReader reader : readers) {
            if (reader.hasRecords()) {
                return true;
            }
        }
        return news() != newsSeen;
    }

    /** Takes from each ring that has records, and says whether any had. */
    boolean poll(Links links, boolean mayUseTransport) {
        if (news() != newsSeen) {
            findNewWriters(links);
        }
        boolean any = false;
        for (RingReader reader : readers) {
            any |= reader.isMapped() ? reader.poll() : mayUseTransport && reader.fetch();
        }
        return any;
    }

    private long news() {
        return table.get(RingLayout.NEWS_BY_CPU) + Words.getAcquire(table, RingLayout.NEWS_BY_TRANSPORT);
    }

    private void findNewWriters(Links links) {
        if (!searching.compareAndSet(false, true)) {
            return;
        }
        try {
            long news = news();
            for (int place = 0; (place = readFrom.nextClearBit(place)) < layout.placesInUse(); place++) {
                if (Words.getAcquire(table, layout.written(place)) != 0) {
                    Link link = links.to(layout.peAt(place));
                    RingReader reader = new RingReader(link.inbound, table, layout, myPlace, place, peer(link.pe()));
                    RingReader[] more = Arrays.copyOf(readers, readers.length + 1);
                    more[readers.length] = reader;
                    readers = more;
                    readFrom.set(place);
                    link.ring = reader.isMapped() ? reader : null;
                }
            }
            newsSeen = news;
        } finally {
            searching.set(false);
        }
    }

    private RingPeer peer(int pe) {
        PeerKey key = first.peer(pe);
        MemorySegment area = neighboursMapped && job.isNeighbour(pe)
                ? Objects.requireNonNull(key.memory()).asSlice(start, layout.byteSize())
                : null;
        return new RingPeer(layout, key, start, area, channel);
    }
}
