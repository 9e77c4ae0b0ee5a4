package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.memheap.Routes;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.spml.Messenger;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A PE's links, each made when it is first used. Sending copies and never waits for the peer; those who send bound how
 * much is under way. One thread at a time serves the links, and hands each parcel to the handler of its kind: a waiting
 * thread of the program, or else the {@link Clerk}.
 */
public final class Links implements AutoCloseable {
    /** The most bytes that a parcel holds beside its headers. */
    public static final int LARGEST_LOAD = 32 << 10;

    /** What any kind's headers may take. */
    public static final int HEADER_ROOM = 256;

    private static final int SMALLEST_LOAD = 2 << 10;
    private static final int ALL_LOADS_BYTES = 8 << 20;

    /** Work that the clerk does at times of its choosing. */
    @FunctionalInterface
    public interface Chore {
        long NEVER = Long.MAX_VALUE;

        /** Does what is due, and returns the nanoseconds until more may be. */
        long run(long now);
    }

    private final Job job;
    private final Routes routes;
    private final Health health;
    private final ProgressLoop waits;
    private final List<Optional<Messenger>> messengers;
    private final int maxBytes;
    private final ParcelPool pool = new ParcelPool();
    private final AtomicReferenceArray<@Nullable Link> links;
    private final List<Consumer<Parcel>> handlers = new ArrayList<>(Collections.nCopies(Parcel.KINDS, _ -> {}));
    private final Queue<Parcel> arrivals = new ConcurrentLinkedQueue<>();
    private final Queue<Link> backlogged = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean serving = new AtomicBoolean();
    private final Consumer<Parcel> dispatch = this::dispatch;
    private @Nullable Shelves shelves;
    private boolean allShelvesRing;
    private volatile @Nullable Clerk clerk;
    private volatile boolean closed;
    private Chore chore = _ -> Chore.NEVER;

    /** Written by the thread that serves; others read it for a hint or a counter. */
    private long handled;

    public Links(Job job, Routes routes, Health health, ProgressLoop waits) {
        this.job = job;
        this.routes = routes;
        this.health = health;
        this.waits = waits;
        List<Optional<Messenger>> found = new ArrayList<>();
        int shortest = LARGEST_LOAD + HEADER_ROOM;
        for (Routes.Named named : routes.transports()) {
            Messenger messenger = named.transport().messenger().orElse(null);
            found.add(Optional.ofNullable(messenger));
            if (messenger != null) {
                shortest = Math.min(shortest, messenger.maxBytes());
                messenger.listen(this::copyIn);
            }
        }
        messengers = found;
        maxBytes = shortest;

        links = new AtomicReferenceArray<>(job.nPes());
    }

    /** Names the handler of a kind, during start-up. It must not wait for a peer. */
    public void handle(int kind, Consumer<Parcel> handler) {
        handlers.set(kind, handler);
    }

    /** Names the clerk's chore, during start-up. */
    public void assign(Chore forClerk) {
        chore = forClerk;
    }

    /** Ends start-up. A peer that has ended its own may have sent already. */
    public synchronized void start(Shelves ready, boolean allRing) {
        shelves = ready;
        allShelvesRing = allRing;
        if (!arrivals.isEmpty()) {
            open();
        }
    }

    /**
     * Starts serving, which a job that uses no link never pays for. A messenger's parcel does this by itself; a PE that
     * expects one over a shelf must call it.
     */
    public void open() {
        if (clerk == null) {
            hireClerk();
        }
    }

    /** The messenger of a transport in use, by its index in the routes. */
    public Optional<Messenger> messenger(int route) {
        return messengers.get(route);
    }

    /** Whether parcels to {@code pe} travel by messenger, and so across a network. */
    public boolean isFar(int pe) {
        return pe != job.myPe() && messengers.get(routes.forData(pe)).isPresent();
    }

    /** How much a parcel should hold where each of {@code peers} has one in the making. */
    public int loadFor(int peers) {
        return Math.min(Math.clamp(ALL_LOADS_BYTES / peers, SMALLEST_LOAD, LARGEST_LOAD), maxBytes - HEADER_ROOM);
    }

    /** Sends a copy of the first {@code length} bytes, after filling in those before {@link Parcel#BODY}. */
    public void send(int pe, int kind, byte[] parcel, int length) {
        health.requireRunning();
        Parcel.address(parcel, job.myPe(), kind);
        try {
            Link link = to(pe);
            if (link.send(parcel, length)) {
                backlogged.add(link);
                hurryClerk();
            }
        } catch (ComponentException e) {
            throw ComponentErrors.translate(health, e);
        }
    }

    /** Whether parcels to {@code pe} wait here for room. */
    public boolean isBacklogged(int pe) {
        Link link = links.get(pe);
        return link != null && link.isBacklogged();
    }

    public void recycle(Parcel parcel) {
        pool.giveBack(parcel);
    }

    /** Handles what has arrived over shelves, or lies queued, without a turn for the transports. */
    public void serveNow() {
        Clerk hired = clerk;
        if (hired != null) {
            hired.relieve();
            try {
                serve(true);
            } catch (ComponentException e) {
                throw ComponentErrors.translate(health, e);
            }
        }
    }

    /** Has the clerk look at its chore now. */
    public void hurryClerk() {
        open();
        Clerk hired = clerk;
        if (hired != null) {
            hired.hurry();
        }
    }

    /** The parcels that have arrived so far. */
    public long handled() {
        return handled;
    }

    /** No parcel is handled once this returns. */
    @Override
    public void close() {
        Clerk hired;
        synchronized (this) {
            closed = true;
            hired = clerk;
        }
        if (hired != null) {
            hired.stop();
        }
        // A thread in the middle of a parcel waits for nothing that outlasts the job's end.
        while (!serving.compareAndSet(false, true)) {
            LockSupport.parkNanos(10_000);
        }
    }

    boolean hasArrivals() {
        Shelves ready = shelves;
        return !arrivals.isEmpty() || (ready != null && ready.haveRecords());
    }

    /** Whether there may be work that nobody rings for. */
    boolean needsPolling() {
        return !allShelvesRing || !backlogged.isEmpty();
    }

    boolean serveForClerk() {
        try {
            if (!backlogged.isEmpty()) {
                routes.transports().forEach(named -> named.transport().progress());
            }
            return serve(true);
        } catch (ComponentException e) {
            throw ComponentErrors.translate(health, e);
        }
    }

    private synchronized void hireClerk() {
        Shelves ready = shelves;
        if (clerk == null && ready != null && !closed) {
            Clerk hired = new Clerk(this, ready.bell(), health, chore);
            waits.add(cause -> {
                hired.relieve();
                return serve(cause != WaitCause.TRANSPORT);
            });
            clerk = hired;
            hired.start();
        }
    }

    private boolean serve(boolean mayUseTransport) {
        if (closed || (!hasArrivals() && backlogged.isEmpty()) || !serving.compareAndSet(false, true)) {
            return false;
        }
        boolean worked = false;
        try {
            for (Parcel parcel = arrivals.poll(); parcel != null; parcel = arrivals.poll()) {
                to(parcel.sender()).arrive(parcel, dispatch);
                worked = true;
            }
            worked |= Objects.requireNonNull(shelves).take(mayUseTransport, pool, dispatch);
            worked |= !backlogged.isEmpty() && retryBacklogged(mayUseTransport);
        } finally {
            serving.setRelease(false);
        }
        if (worked) {
            waits.wake();
        }
        return worked;
    }

    private boolean retryBacklogged(boolean mayUseTransport) {
        if (!mayUseTransport && !allShelvesRing) {
            return false;
        }
        boolean moved = false;
        for (int left = backlogged.size(); left > 0; left--) {
            Link link = backlogged.remove();
            moved |= link.retry();
            if (link.isBacklogged()) {
                backlogged.add(link);
            }
        }
        return moved;
    }

    private void dispatch(Parcel parcel) {
        handled++;
        handlers.get(parcel.kind()).accept(parcel);
    }

    /** Runs within the transport, on any thread. */
    private void copyIn(MemorySegment bytes) {
        Parcel parcel = pool.take((int) bytes.byteSize());
        MemorySegment.copy(bytes, JAVA_BYTE, 0, parcel.bytes(), 0, parcel.length());
        queue(parcel);
    }

    private void queue(Parcel parcel) {
        arrivals.add(parcel);
        open();
        Clerk hired = clerk;
        if (hired != null) {
            hired.call();
        }
    }

    private Link to(int pe) {
        Link known = links.get(pe);
        if (known != null) {
            return known;
        }
        Link made = new Link(carrierTo(pe), pool);
        return Objects.requireNonNullElse(links.compareAndExchange(pe, null, made), made);
    }

    private Carrier carrierTo(int pe) {
        if (pe == job.myPe()) {
            return (parcel, _, length) -> {
                queue(pool.copyOf(parcel, length));
                return length;
            };
        }
        Messenger messenger = messengers.get(routes.forData(pe)).orElse(null);
        if (messenger == null) {
            return Objects.requireNonNull(shelves).writerFor(pe);
        }
        return (parcel, _, length) ->
                messenger.trySend(pe, MemorySegment.ofArray(parcel).asSlice(0, length)) ? length : 0;
    }
}
