package io.jshmem.runtime.message;

import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.rma.Patience;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has arrived at a mailbox, sorted by sender. Any thread may bring a parcel; all else is the owner's. */
final class Inbox {
    /** In place of a rank, for whose messages the owner can take now. */
    static final int ANYBODY = -1;

    static final int NOBODY = -2;

    private static final int[] NO_SENDERS = {};

    private final Backlog.Account backlog;
    private final Links links;
    private final IntFunction<PostedMail> wayBack;
    private final @Nullable Patience patience;
    private final Queue<Parcel> arrivals = new ConcurrentLinkedQueue<>();
    private final @Nullable Inflow[] byRank;
    private final ArrayDeque<Inflow> ready = new ArrayDeque<>();
    private final ArrayDeque<Inflow> unpaid = new ArrayDeque<>();
    private final ArrayDeque<Inflow> holding = new ArrayDeque<>();

    /** Sent after a drain that has not yet returned here. */
    private final List<Parcel> early = new ArrayList<>();

    private int epoch;
    private int assembling;
    private long arrived;
    private long taken;

    /** The members whose mail the backlog had no room for, when the owner last waited. */
    private volatile int[] refused = NO_SENDERS;

    Inbox(
            int members,
            Backlog.Account backlog,
            Links links,
            IntFunction<PostedMail> wayBack,
            @Nullable Patience patience) {
        this.backlog = backlog;
        this.links = links;
        this.wayBack = wayBack;
        this.patience = patience;
        byRank = new Inflow[members];
    }

    /** The messages so far that have been ready, whole. */
    long arrived() {
        return arrived;
    }

    /** Of those, the ones handled or received. */
    long taken() {
        return taken;
    }

    /** How many drains have returned. */
    int epoch() {
        return epoch;
    }

    int[] refused() {
        return refused;
    }

    /** Whether parcels have arrived that cannot be opened yet. */
    boolean isHolding() {
        return !holding.isEmpty();
    }

    void bring(Parcel parcel) {
        arrivals.add(parcel);
    }

    /** Opens what has arrived, and says whether there was anything. A long message from {@code wanted} always gets room. */
    boolean collect(int wanted) {
        boolean any = false;
        for (int left = holding.size(); left > 0; left--) {
            Inflow inflow = holding.remove();
            inflow.listedAsHolding = false;
            any |= openHeld(inflow, wanted);
        }
        for (Parcel parcel = arrivals.poll(); parcel != null; parcel = arrivals.poll()) {
            sort(parcel, wanted);
            any = true;
        }
        return any;
    }

    /** The letter with the next message from {@code wanted}, among those collected. Members take turns, by letter. */
    @Nullable
    Letter next(int wanted) {
        if (wanted != ANYBODY) {
            Inflow inflow = byRank[wanted];
            return inflow == null ? null : inflow.next();
        }
        for (Inflow first = ready.peek(); first != null; first = ready.peek()) {
            Letter letter = first.next();
            if (letter != null) {
                return letter;
            }
            ready.remove().listedAsReady = false;
        }
        return null;
    }

    /** Notes that {@code count} messages of a letter from {@link #next} were taken. */
    void took(Letter letter, int count) {
        taken += count;
        letter.left -= count;
        if (letter.left == 0) {
            Inflow inflow = Objects.requireNonNull(byRank[letter.from]);
            inflow.tidy();
            if (ready.size() > 1 && inflow.equals(ready.peek())) {
                ready.add(ready.remove());
            }
        }
    }

    /** For an owner that waits: returns the senders' credit, as far as the backlog has room. */
    boolean setAside() {
        boolean any = collect(NOBODY);
        for (int left = unpaid.size(); left > 0; left--) {
            Inflow inflow = unpaid.remove();
            inflow.listedAsUnpaid = !inflow.setAside();
            if (inflow.listedAsUnpaid) {
                unpaid.add(inflow);
            }
        }
        int stuck = unpaid.size() + (patience == null ? holding.size() : 0);
        if (any ? stuck > 0 || refused.length > 0 : (stuck > 0) != (refused.length > 0)) {
            refused = Stream.concat(unpaid.stream(), patience == null ? holding.stream() : Stream.empty())
                    .mapToInt(inflow -> inflow.rank)
                    .distinct()
                    .sorted()
                    .toArray();
        }
        return any;
    }

    /** A drain returns: lets in what was sent after it. */
    void nextEpoch() {
        epoch++;
        List<Parcel> waiting = List.copyOf(early);
        early.clear();
        waiting.forEach(parcel -> sort(parcel, NOBODY));
    }

    private void sort(Parcel parcel, int wanted) {
        if (ParcelBytes.getInt(parcel.bytes(), MailFormat.EPOCH) != epoch) {
            early.add(parcel);
            return;
        }
        Inflow inflow = inflow(ParcelBytes.getInt(parcel.bytes(), MailFormat.RANK));
        if (patience != null || !inflow.held.isEmpty() || !tryOpen(inflow, parcel, wanted)) {
            inflow.held.add(
                    new Inflow.Held(parcel, patience == null ? 0 : System.nanoTime() + patience.nextHoldNanos()));
            listAsHolding(inflow);
        }
    }

    private boolean openHeld(Inflow inflow, int wanted) {
        boolean any = false;
        for (Inflow.Held first = inflow.held.peek(); first != null; first = inflow.held.peek()) {
            if ((patience != null && System.nanoTime() - first.dueAt() < 0)
                    || !tryOpen(inflow, first.parcel(), wanted)) {
                listAsHolding(inflow);
                break;
            }
            inflow.held.remove();
            any = true;
        }
        return any;
    }

    private boolean tryOpen(Inflow inflow, Parcel parcel, int wanted) {
        boolean wasAssembling = inflow.isAssembling();
        if (ParcelBytes.getInt(parcel.bytes(), MailFormat.COUNT) == MailFormat.FIRST_PIECE
                && !admit(inflow, ParcelBytes.getInt(parcel.bytes(), MailFormat.WHOLE_LENGTH), wanted)) {
            return false;
        }
        int count = inflow.open(parcel);
        assembling += Boolean.compare(inflow.isAssembling(), wasAssembling);
        arrived += count;
        if (count > 0 && !inflow.listedAsReady) {
            inflow.listedAsReady = true;
            ready.add(inflow);
        }
        if (count > 0 && !inflow.listedAsUnpaid) {
            inflow.listedAsUnpaid = true;
            unpaid.add(inflow);
        }
        return true;
    }

    /** Past the backlog's limit, long messages come in one at a time, and only when the owner has nothing else to take. */
    private boolean admit(Inflow inflow, int length, int wanted) {
        if (backlog.tryReserve(length)) {
            return true;
        }
        boolean needed =
                wanted == ANYBODY ? assembling == 0 && arrived == taken : wanted == inflow.rank && !inflow.hasLetters();
        if (needed) {
            backlog.reserve(length);
        }
        return needed;
    }

    private void listAsHolding(Inflow inflow) {
        if (!inflow.listedAsHolding) {
            inflow.listedAsHolding = true;
            holding.add(inflow);
        }
    }

    private Inflow inflow(int rank) {
        Inflow inflow = byRank[rank];
        if (inflow == null) {
            inflow = new Inflow(rank, wayBack.apply(rank), backlog, links);
            byRank[rank] = inflow;
        }
        return inflow;
    }
}
