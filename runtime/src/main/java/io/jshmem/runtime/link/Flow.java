package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One team's or mailbox's traffic on one link, in both directions. One thread at a time uses it: its reader.
 *
 * <p>A message travels in pieces, and a piece's <i>info</i> is the number of bytes from its start to the message's end. If
 * the reader has posted a receive and is the thread that meets the piece, that goes straight to its place. Any other
 * parcel is copied out and held. A negative info marks a parcel that is no piece, and its low half counts the messages in it.
 *
 * <p>Credit bounds what is held. Each parcel says how much its sender has freed so far, and the other side sends pieces
 * only while it is less than a window ahead of that.
 */
public class Flow {
    static final long CREDIT = -(1L << 62);

    /** Credit without which the sender cannot finish. So it is never late, and may be the flow's first parcel. */
    private static final long INVITATION = -(1L << 61);

    /** What the objects around a parcel take, so that a flood of tiny ones is bounded too. */
    private static final int PARCEL_OVERHEAD = 512;

    private static final int SHORTEST_PIECE = 2048;

    /** A message that has its place needs no holding, so it gets this much credit beyond the window. */
    private static final int MOST_ADVANCED = 4 << 20;

    private static final int ALL_WINDOWS_BYTES = 16 << 20;
    private static final int NEAR_WINDOW_BYTES = 512 << 10;
    private static final int FAR_WINDOW_BYTES = 4 << 20;

    public final Link link;
    final long port;

    @Nullable
    Flow nextInBucket;

    // Credit, in counts that wrap around.
    private final AtomicInteger granted = new AtomicInteger();
    private int window;
    private int overdraft;
    private int spent;
    private int freed;
    private int announced;

    // The message that is leaving.
    private Buffer source = Buffer.NOWHERE;
    private long sourceAt;
    private long total;
    private long unsent = -1;
    private int epoch;

    // The posted receive.
    private @Nullable Thread reader;
    private Buffer sink = Buffer.NOWHERE;
    private long sinkAt;
    private long room;
    private long length = -1;
    private long missing;
    private boolean moved;

    // Under the link's inbound lock.
    private @Nullable Parcel first;
    private @Nullable Parcel last;
    private @Nullable Parcel spare;
    private long messages;
    private volatile long held;

    /** The oldest held parcel, once the reader has taken it up. */
    private @Nullable Parcel head;

    private long dropped;

    protected Flow(Link link, long port) {
        this.link = link;
        this.port = port;
    }

    /** The credit that a parcel takes. */
    public static int cost(int bytes) {
        return bytes + PARCEL_OVERHEAD;
    }

    /** How many messages end in a parcel. */
    public static int messagesIn(long info, int bytes) {
        return info < 0 ? (int) -info : info == bytes ? 1 : 0;
    }

    /** Sets the window, which both ends must compute alike, from how many flows share the reader's memory. */
    public final void shareAmong(int members, int leastBytes) {
        window = Math.clamp(
                ALL_WINDOWS_BYTES / members, leastBytes, link.isFar() ? FAR_WINDOW_BYTES : NEAR_WINDOW_BYTES);
    }

    /** Lets us run further ahead of the reader than the window does. */
    public final void allowAhead(int bytes) {
        overdraft = bytes;
    }

    public final int window() {
        return window;
    }

    public final boolean hasCredit() {
        return credit() > 0;
    }

    /** Begins a message, which {@link #push} then sends. */
    public final void begin(Buffer from, long at, long bytes, int sendersEpoch) {
        source = from;
        sourceAt = at;
        total = bytes;
        unsent = bytes;
        epoch = sendersEpoch;
    }

    public final boolean isSending() {
        return unsent >= 0;
    }

    /** Sends the next piece, if there is credit and room. */
    public final boolean push() {
        int credit = credit();
        long most = Math.min(unsent, Math.max(credit, SHORTEST_PIECE) & -64);
        int promised = promised();
        int sent = credit > 0 ? link.trySend(port, stamp(promised, epoch), unsent, source, sourceAt, most, total) : -1;
        if (sent < 0) {
            link.poll();
            return false;
        }
        announced = promised;
        spent += cost(sent);
        sourceAt += sent;
        unsent -= sent;
        if (unsent == 0) {
            unsent = -1;
            source = Buffer.NOWHERE;
        }
        return true;
    }

    /** Sends a parcel that is no piece, at once and even without credit. The caller bounds how often it does that. */
    public final void send(long info, int sendersEpoch, Buffer body, int bytes) {
        announced = promised();
        spent += info <= INVITATION ? 0 : cost(bytes);
        link.send(port, stamp(announced, sendersEpoch), info, body, bytes);
    }

    /** Posts a receive for the next message, if that comes in pieces and has at most {@code most} bytes. */
    public final void expect(Buffer into, long at, long most) {
        sink = into;
        sinkAt = at;
        room = most;
        reader = Thread.currentThread();
    }

    /** Grants the credit for the posted receive's message now, so that its sender need not stop for a round trip. */
    public final void invite(long bytes) {
        if (bytes > announced - freed + window + SHORTEST_PIECE) {
            missing = bytes;
            send(INVITATION, 0, Buffer.NOWHERE, 0);
        }
    }

    /** Whether the posted receive would take this parcel. */
    public final boolean accepts(long info) {
        return info >= 0 && info <= room;
    }

    /** The length of the message that the posted receive has met, or -1. */
    public final long length() {
        return length;
    }

    public final boolean isReceiving() {
        return reader != null || moved;
    }

    /** Looks for the next parcel, and says whether the posted receive has moved on since the last call. */
    public final boolean pull() {
        if (!moved) {
            Parcel next = peek();
            if (next == null) {
                link.poll();
            } else if (reader != null && accepts(next.info)) {
                place(next.info, next.memory, 0, next.length);
                drop();
            }
        }
        if (!moved) {
            return false;
        }
        moved = false;
        free(0);
        return true;
    }

    /** Ends the posted receive, whether or not it is complete. */
    public final void endReceive() {
        reader = null;
        sink = Buffer.NOWHERE;
        length = -1;
        moved = false;
    }

    /** The oldest parcel that is held, if any. */
    public final @Nullable Parcel peek() {
        if (head == null && held != dropped) {
            head = fetch();
        }
        return head;
    }

    /** Is done with that parcel. */
    public final void drop() {
        Parcel done = head;
        head = null;
        dropped++;
        if (done != null && done.bytes.length == ParcelPool.SMALLEST) {
            synchronized (link.inbound) {
                spare = done;
            }
        } else if (done != null) {
            link.links.pool.giveBack(done);
        }
    }

    /** How many parcels were ever held. Any thread may ask. */
    public final long held() {
        return held;
    }

    public final long dropped() {
        return dropped;
    }

    /** How many messages have arrived whole. Any thread may ask. */
    public final long messages() {
        synchronized (link.inbound) {
            return messages;
        }
    }

    public void close() {
        link.inbound.forget(this);
    }

    /** Takes up the oldest parcel that is held, which frees its credit. */
    protected @Nullable Parcel fetch() {
        Parcel parcel;
        synchronized (link.inbound) {
            parcel = first;
            if (parcel == null) {
                return null;
            }
            first = parcel.next;
            last = first == null ? null : last;
        }
        free(cost(parcel.length));
        return parcel;
    }

    /** Queues a parcel, on any thread and under the link's inbound lock. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under that lock.
    protected void hold(Parcel parcel) {
        if (last == null) {
            first = parcel;
        } else {
            last.next = parcel;
        }
        last = parcel;
        held++;
    }

    @SuppressWarnings("ReferenceEquality") // A thread is equal only to itself.
    final void arrive(long stamp, long info, MemorySegment memory, long at, int bytes) {
        granted.setRelease((int) (stamp >>> Integer.SIZE));
        messages += messagesIn(info, bytes);
        if (reader == Thread.currentThread() && held == dropped && accepts(info)) {
            place(info, memory, at, bytes);
            freed += cost(bytes);
        } else {
            arriveUnexpected(stamp, info, memory, at, bytes);
        }
    }

    private void arriveUnexpected(long stamp, long info, MemorySegment memory, long at, int bytes) {
        if (info > INVITATION) {
            Parcel copy = spare;
            if (copy != null && bytes <= ParcelPool.SMALLEST) {
                spare = null;
            } else {
                copy = link.links.pool.take(bytes);
            }
            MemorySegment.copy(memory, JAVA_BYTE, at, copy.memory, JAVA_BYTE, 0, bytes);
            hold(copy.reset(stamp, info, bytes));
        }
        link.links.waits.wake();
    }

    private void place(long info, MemorySegment memory, long at, int bytes) {
        sink.write(sinkAt, memory, at, bytes);
        sinkAt += bytes;
        length = length < 0 ? info : length;
        missing = info - bytes;
        moved = true;
        if (missing == 0) {
            reader = null;
        }
    }

    /** Credit goes back with our next parcel, or by itself once a quarter of the window is owed. */
    private void free(int credit) {
        freed += credit;
        if (promised() - announced >= window / 4) {
            send(CREDIT, 0, Buffer.NOWHERE, 0);
        }
    }

    private int promised() {
        int now = freed + (int) Math.min(missing, MOST_ADVANCED);
        return now - announced > 0 ? now : announced;
    }

    private int credit() {
        return granted.getAcquire() + window + overdraft - spent;
    }

    private static long stamp(int credit, int epoch) {
        return (long) credit << Integer.SIZE | Integer.toUnsignedLong(epoch);
    }
}
