package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The receiving side of a link: it puts parcels in order, and hands each to its flow. Its lock also guards those flows'
 * queues. That lock is taken inside transports, so its holder never sends or waits.
 */
final class Inbound {
    private static final int BUCKETS = 16;

    private final Link link;

    /** By port, chained. A map would box each port that it looks up. */
    private final @Nullable Flow[] flows = new Flow[BUCKETS];

    /** Those that overtook another, by number. */
    private final Map<Integer, Parcel> early = new HashMap<>();

    private int nextNumber;
    private long parcels;
    private boolean closed;

    Inbound(Link link) {
        this.link = link;
    }

    synchronized long parcels() {
        return parcels;
    }

    /** Null for a mailbox that has ended. */
    synchronized @Nullable Flow open(long port) {
        Flow flow = find(port);
        if (flow == null && (flow = link.links.newFlow(link, port)) != null) {
            flow.nextInBucket = flows[bucket(port)];
            flows[bucket(port)] = flow;
        }
        return flow;
    }

    synchronized void forget(Flow ended) {
        Flow kept = null;
        for (Flow flow = flows[bucket(ended.port)], next; flow != null; flow = next) {
            next = flow.nextInBucket;
            if (!flow.equals(ended)) {
                flow.nextInBucket = kept;
                kept = flow;
            }
        }
        flows[bucket(ended.port)] = kept;
    }

    synchronized void close() {
        closed = true;
    }

    /** For a messenger's parcel, which may come out of turn. */
    synchronized void arrive(int number, long port, long stamp, long info, MemorySegment memory, long at, int length) {
        if (number != nextNumber) {
            early.put(number, copy(port, stamp, info, memory, at, length));
            return;
        }
        nextNumber++;
        arrive(port, stamp, info, memory, at, length);
        for (Parcel next; !early.isEmpty() && (next = early.remove(nextNumber)) != null; nextNumber++) {
            arrive(next.port, next.stamp, next.info, next.memory, 0, next.length);
            link.links.pool.giveBack(next);
        }
    }

    /** Takes the next parcel, under this lock. It never throws: a parcel that is lost fails the job, and ends the link. */
    void arrive(long port, long stamp, long info, MemorySegment memory, long at, int length) {
        if (closed) {
            return;
        }
        parcels++;
        try {
            if (Parcel.kindOf(port) <= Parcel.REPLY) {
                link.links.serveLater(copy(port, stamp, info, memory, at, length));
                return;
            }
            Flow flow = find(port);
            // A team's first parcel can arrive before the team is made here. Credit can only be late.
            if (flow != null || (info != Flow.CREDIT && (flow = open(port)) != null)) {
                flow.arrive(stamp, info, memory, at, length);
            }
        } catch (RuntimeException | Error e) {
            closed = true;
            link.links.health.broke(e);
        }
    }

    private Parcel copy(long port, long stamp, long info, MemorySegment memory, long at, int length) {
        Parcel copy = link.links.pool.take(length).reset(stamp, info, length);
        copy.port = port;
        copy.sender = link.pe();
        MemorySegment.copy(memory, JAVA_BYTE, at, copy.memory, JAVA_BYTE, 0, length);
        return copy;
    }

    private @Nullable Flow find(long port) {
        Flow flow = flows[bucket(port)];
        while (flow != null && flow.port != port) {
            flow = flow.nextInBucket;
        }
        return flow;
    }

    private static int bucket(long port) {
        return (int) (port >>> 8) & (BUCKETS - 1);
    }
}
