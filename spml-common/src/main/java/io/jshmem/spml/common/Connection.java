package io.jshmem.spml.common;

import io.jshmem.spml.common.Transfer.Kind;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * What is under way to one PE. Transfers get rising tickets and retire in that order, so two numbers say how far all of
 * them are. Parcels take no tickets, so no fence or quiet waits for them. Callers hold the engine's lock, but for the
 * methods that wait.
 *
 * <p>A library's flush may end when the target's card has a write, and not yet its memory. A read from that card cannot
 * pass the writes that it holds, so such a flush is followed by a read of one byte, and ends with that.
 */
final class Connection {
    private static final int MOST_PARCELS_UNDER_WAY = 16;

    private final Engine engine;
    private final PeerWire wire;
    private final int pe;
    private final String awaited;
    private final ArrayDeque<Transfer> underWay = new ArrayDeque<>();
    private final ArrayDeque<Transfer> parcels = new ArrayDeque<>();

    /** The reads that follow flushes under way, in their order. Each has the ticket of its flush. */
    private final ArrayDeque<Transfer> readBacks = new ArrayDeque<>();

    private boolean readingBack;
    private @Nullable Transfer unflushedLateWrite;
    private long lastLateWrite;
    private long issued;
    private long lastWrite;
    private long lastFlush;
    private boolean retiredUnflushed;
    private boolean lost;

    /** Transfers up to this ticket need their local memory no more, and have delivered what they fetched. */
    private volatile long retired;

    /** Transfers up to this ticket have also taken effect at the target. */
    private volatile long completed;

    Connection(Engine engine, PeerWire wire, int pe) {
        this.engine = engine;
        this.wire = wire;
        this.pe = pe;
        awaited = "PE " + pe + " to answer over " + engine.name();
    }

    int pe() {
        return pe;
    }

    PeerWire wire() {
        return wire;
    }

    /** From now on nothing starts, and nothing counts as complete. */
    void lose() {
        lost = true;
    }

    /** Starts a transfer on a range within one part. Returns false, leaving it with the caller, if the peer is lost. */
    boolean start(Transfer transfer, StagedKey key, long offset) {
        if (lost) {
            return false;
        }
        key.aim(transfer, offset, this, issued + 1);
        submit(transfer);
        return true;
    }

    private void submit(Transfer transfer) {
        boolean ended = wire.start(transfer);
        transfer.ticket = ++issued;
        if (transfer.kind.needsFlush()) {
            lastWrite = issued;
            if (wire.mayLandLate(transfer)) {
                unflushedLateWrite = transfer;
                lastLateWrite = issued;
            }
        }
        if (ended && underWay.isEmpty() && readBacks.isEmpty()) {
            retire(transfer);
        } else {
            watch();
            underWay.add(transfer);
        }
    }

    private void watch() {
        if (underWay.isEmpty() && parcels.isEmpty()) {
            engine.watch(this);
        }
    }

    boolean hasRoomForParcel() {
        return parcels.size() < MOST_PARCELS_UNDER_WAY;
    }

    /** Says whether it has been released already. A parcel to a lost peer is dropped, as the job is ending. */
    boolean sendParcel(Transfer parcel) {
        if (lost || wire.start(parcel)) {
            parcel.release();
            return true;
        }
        watch();
        parcels.add(parcel);
        engine.wakeProgressThread();
        return false;
    }

    /** Makes sure that {@code ticket} will be completed without another call. */
    void flushUpTo(long ticket) {
        if (ticket <= completed || ticket <= lastFlush || lastWrite <= lastFlush || lost) {
            return;
        }
        if (unflushedLateWrite != null) {
            Transfer read = new Transfer(Kind.GET, engine.staging().takeForMessage(1), 1);
            read.aimLike(unflushedLateWrite);
            read.ticket = issued + 1;
            readBacks.add(read);
            unflushedLateWrite = null;
        }
        submit(new Transfer(Kind.FLUSH, engine.staging().takeForMessage(0), 0));
        lastFlush = issued;
    }

    /** Retires what has ended, and says whether anything had. */
    boolean reap() {
        boolean any = false;
        while (!underWay.isEmpty() && oldestHasEnded()) {
            retire(underWay.remove());
            any = true;
        }
        while (!parcels.isEmpty() && wire.hasEnded(parcels.element())) {
            parcels.remove().release();
            any = true;
        }
        return any;
    }

    boolean isIdle() {
        return underWay.isEmpty() && parcels.isEmpty();
    }

    private boolean oldestHasEnded() {
        Transfer oldest = underWay.element();
        if (!readingBack && !wire.hasEnded(oldest)) {
            return false;
        }
        Transfer read = readBacks.peek();
        if (read == null || read.ticket != oldest.ticket) {
            return true;
        }
        readingBack = readingBack ? !wire.hasEnded(read) : !lost && !wire.start(read);
        if (!readingBack) {
            readBacks.remove().release();
        }
        return !readingBack;
    }

    private void retire(Transfer transfer) {
        if (lost) {
            transfer.release();
            return;
        }
        transfer.deliver();
        transfer.release();
        retiredUnflushed = transfer.kind != Kind.FLUSH && (retiredUnflushed || transfer.kind.needsFlush());
        if (!retiredUnflushed) {
            completed = transfer.ticket;
        }
        retired = transfer.ticket;
    }

    boolean hasCompleted(long ticket) {
        return completed >= ticket;
    }

    /** Whether it is enough for a ticket to have retired, rather than completed, if {@code next} is not to overtake it. */
    boolean keepsOrderFor(Transfer next) {
        return lastLateWrite <= completed && wire.keepsOrder(next);
    }

    boolean hasRetired(long ticket) {
        return retired >= ticket;
    }

    void awaitRetired(long ticket) {
        if (retired < ticket) {
            engine.await(() -> retired >= ticket, awaited);
        }
    }

    /** Follows {@link #flushUpTo}. */
    void awaitCompleted(long ticket) {
        if (completed < ticket) {
            engine.await(() -> completed >= ticket, awaited);
        }
    }

    /** Flushes and waits. */
    void complete(long ticket) {
        if (completed < ticket) {
            engine.enter();
            try {
                flushUpTo(ticket);
            } finally {
                engine.unlock();
            }
            awaitCompleted(ticket);
        }
    }
}
