package io.jshmem.runtime.rma;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The requests for one PE that have not left yet, and those that await their reply. All contexts share it. Batches are
 * numbered from 1, and the target applies them in order; appending returns that number as a ticket.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Each count has one writer at a time.
final class Batch {
    private static final long NO_REGION = -1;
    private static final long OLDEST_NANOS = 10_000_000;

    private final int pe;
    private final Batches owner;
    private final Links links;
    private final int capacity;
    private final int resultCapacity;
    private final Queue<PendingResults> unanswered = new ConcurrentLinkedQueue<>();
    private volatile long sent;
    private volatile long answered;

    // Under this batch's lock, which is never held while waiting for the peer.
    private byte[] bytes = {};
    private int fill;
    private long region = NO_REGION;
    private PendingResults results = new PendingResults(null);
    private boolean watched;
    private long ticketAtLastLook;
    private int fillAtLastLook;
    private long firstSeen;

    Batch(int pe, Batches owner, Links links, int load) {
        this.pe = pe;
        this.owner = owner;
        this.links = links;
        capacity = load;
        resultCapacity = load - load / BatchFormat.BYTES_PER_FLAG_BYTE;
    }

    int pe() {
        return pe;
    }

    boolean isAnswered(long ticket) {
        return answered >= ticket;
    }

    long unanswered() {
        return sent - answered;
    }

    /** Appends a request of up to two words. {@code result} is a segment to fill, a consumer of a word, or null. */
    synchronized long append(
            Caller caller, long regionId, long word, int words, long a, long b, @Nullable Object result) {
        int resultBytes = result == null ? 0 : result instanceof MemorySegment to ? (int) to.byteSize() : Long.BYTES;
        // Both operands are always written, and those beyond the request's end count for nothing.
        int at = begin(regionId, word, 2 * Long.BYTES, resultBytes);
        ParcelBytes.putLong(bytes, at, a);
        ParcelBytes.putLong(bytes, at + Long.BYTES, b);
        return end(at + words * Long.BYTES, caller, result, resultBytes);
    }

    /** Appends a get into one element of a {@code long[]} or a {@code double[]}. */
    synchronized long appendGet(Caller caller, long regionId, long word, Object javaArray, int index) {
        long ticket = end(begin(regionId, word, 0, Long.BYTES), caller, javaArray, Long.BYTES);
        results.aimLastAt(index);
        return ticket;
    }

    synchronized long appendPut(Caller caller, long regionId, long offset, MemorySegment data) {
        int length = (int) data.byteSize();
        int at = begin(regionId, BatchFormat.word(BatchFormat.PUT, length, offset), length, 0);
        return end(copyIn(data, at), caller, null, 0);
    }

    synchronized long appendStridedPut(Caller caller, long regionId, long word, long stride, MemorySegment packed) {
        int length = (int) packed.byteSize();
        int at = begin(regionId, word, 2 * Long.BYTES + length, 0);
        ParcelBytes.putLong(bytes, at, stride);
        ParcelBytes.putLong(bytes, at + Long.BYTES, length);
        return end(copyIn(packed, at + 2 * Long.BYTES), caller, null, 0);
    }

    /** Appends an accumulate, or with {@code expected} a compare-and-swap. */
    synchronized long appendVector(
            Caller caller,
            long regionId,
            long word,
            @Nullable MemorySegment expected,
            MemorySegment values,
            @Nullable MemorySegment old) {
        int length = (int) values.byteSize();
        int resultBytes = old == null ? 0 : length;
        int at = begin(regionId, word, Long.BYTES + (expected == null ? length : 2 * length), resultBytes);
        ParcelBytes.putLong(bytes, at, length);
        at = expected == null ? at + Long.BYTES : copyIn(expected, at + Long.BYTES);
        return end(copyIn(values, at), caller, old, resultBytes);
    }

    /** Sends the batch with this ticket, unless it has left. */
    void sendUpTo(long ticket) {
        if (ticket > sent) {
            send();
        }
    }

    synchronized void send() {
        if (results.requests() == 0) {
            return;
        }
        unanswered.add(results);
        owner.count(results.requests());
        int length = fill;
        fill = 0;
        region = NO_REGION;
        results = new PendingResults(results);
        sent = sent + 1;
        links.send(pe, Parcel.REQUEST, bytes, length);
    }

    /** For the thread that serves the links. */
    void answer(Parcel reply, int myPe) {
        unanswered.remove().land(reply, myPe);
        answered = answered + 1;
    }

    /**
     * The progress thread's regular look: sends a batch that has stopped growing, or has grown old.
     *
     * @return whether anything was appended since the last look. If not, the progress thread need not look again.
     */
    synchronized boolean look(long now) {
        long ticket = sent + 1;
        boolean grew = ticket != ticketAtLastLook || fill != fillAtLastLook;
        if (ticket != ticketAtLastLook || fillAtLastLook == 0) {
            firstSeen = now;
        }
        ticketAtLastLook = ticket;
        fillAtLastLook = fill;
        if (!grew || now - firstSeen >= OLDEST_NANOS) {
            send();
        }
        watched = grew;
        return grew;
    }

    /** Makes room, writes the request's first word, and returns where its operands go. */
    private int begin(long regionId, long word, int operandBytes, int resultBytes) {
        int needed = 2 * Long.BYTES + operandBytes;
        if (fill + needed > bytes.length || results.resultBytes() + resultBytes > resultCapacity) {
            makeRoom(needed, resultBytes);
        }
        if (regionId != region) {
            ParcelBytes.putLong(bytes, fill, BatchFormat.word(BatchFormat.REGION, 0, regionId));
            fill += Long.BYTES;
            region = regionId;
        }
        ParcelBytes.putLong(bytes, fill, word);
        return fill + Long.BYTES;
    }

    private void makeRoom(int needed, int resultBytes) {
        if (fill + needed > capacity || results.resultBytes() + resultBytes > resultCapacity) {
            send();
        }
        if (fill + needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.min(capacity, 4 * (fill + needed)));
        }
    }

    private int copyIn(MemorySegment data, int at) {
        if (data.byteSize() == Long.BYTES) {
            ParcelBytes.putLong(bytes, at, data.get(JAVA_LONG_UNALIGNED, 0));
        } else {
            MemorySegment.copy(data, JAVA_BYTE, 0, bytes, at, (int) data.byteSize());
        }
        return at + (int) data.byteSize();
    }

    private long end(int end, Caller caller, @Nullable Object result, int resultBytes) {
        fill = end;
        results.add(caller.failures(), result, resultBytes);
        if (!watched && caller.staysBuffered()) {
            watched = true;
            owner.watch(this);
        }
        return sent + 1;
    }
}
