package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A PE's links, each made when it is first used. Every waiting thread serves them: it reads the rings, answers batches, and
 * sends what found no room before. While the program computes, the {@link ProgressThread} does.
 */
public final class Links implements AutoCloseable {
    /** The most bytes of small messages or requests that a parcel holds. */
    public static final int LARGEST_LOAD = 32 << 10;

    /** What the link's header and a kind's own may take together. */
    public static final int HEADER_ROOM = 256;

    static final int LONGEST_PIECE = 256 << 10;

    private static final int SMALLEST_LOAD = 2 << 10;
    private static final int ALL_LOADS_BYTES = 8 << 20;

    /** Work that the progress thread does at times of its choosing. */
    @FunctionalInterface
    public interface Chore {
        long NEVER = Long.MAX_VALUE;

        /** Does what is due, and returns the nanoseconds until more may be. */
        long run(long now);
    }

    final Health health;
    final ProgressLoop waits;
    final ParcelPool pool = new ParcelPool();
    final List<Chore> chores = new CopyOnWriteArrayList<>();

    private final Routes routes;
    private final List<Optional<Messenger>> messengers = new ArrayList<>();
    private final int maxBytes;
    private final AtomicReferenceArray<@Nullable Link> links;
    private final Queue<Link> inUse = new ConcurrentLinkedQueue<>();
    private final Map<Long, Function<Link, @Nullable Flow>> mailboxes = new ConcurrentHashMap<>();
    private final Queue<Parcel> batches = new ConcurrentLinkedQueue<>();
    private final Queue<Link> backlogged = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean serving = new AtomicBoolean();
    private Consumer<Parcel> onRequest = _ -> {};
    private Consumer<Parcel> onReply = _ -> {};
    private volatile @Nullable Rings rings;
    private boolean allRingsMapped;
    private volatile @Nullable ProgressThread thread;
    private volatile boolean closed;

    public Links(Job job, Routes routes, RingLayout layout, Health health, ProgressLoop waits) {
        this.routes = routes;
        this.health = health;
        this.waits = waits;
        links = new AtomicReferenceArray<>(job.nPes());
        int shortest = layout.longestParcel();
        for (Routes.Named named : routes.transports()) {
            Optional<Messenger> messenger = named.transport().messenger();
            messengers.add(messenger);
            shortest = messenger.isEmpty()
                    ? shortest
                    : Math.min(shortest, messenger.get().maxBytes());
        }
        maxBytes = shortest;
        for (Optional<Messenger> messenger : messengers) {
            if (messenger.isPresent()) {
                messenger.get().listenInPlace(this::arrive);
            }
        }
    }

    /** Names the handlers of batches, during start-up. They run one at a time, may send, and must not wait for a peer. */
    public void handleBatches(Consumer<Parcel> requests, Consumer<Parcel> replies) {
        onRequest = requests;
        onReply = replies;
    }

    /** Ends start-up. A peer that has ended its own may have sent already. */
    public synchronized void start(Rings ready, boolean allMapped) {
        allRingsMapped = allMapped;
        rings = ready;
        waits.add(cause -> {
            ProgressThread helper = thread;
            if (helper != null) {
                helper.relieve();
            }
            return serve(cause != WaitCause.TRANSPORT);
        });
        waits.beforeSleep(() -> thread != null && ready.setAsleep(true));
        if (!batches.isEmpty()) {
            serveInBackground();
        }
    }

    /** Starts the progress thread, which a job that has neither mail nor batches never pays for. */
    public void serveInBackground() {
        if (thread == null) {
            startThread();
        }
    }

    public void assign(Chore chore) {
        chores.add(chore);
    }

    /** Has the progress thread look at its chores now. */
    public void hurry() {
        serveInBackground();
        ProgressThread helper = thread;
        if (helper != null) {
            helper.hurry();
        }
    }

    public ParcelPool pool() {
        return pool;
    }

    /** The messenger of a transport in use, by its index in the routes. */
    public Optional<Messenger> messenger(int route) {
        return messengers.get(route);
    }

    /** Whether parcels to {@code pe} travel by messenger, and so across a network. */
    public boolean isFar(int pe) {
        return pe != health.myPe() && messengers.get(routes.forData(pe)).isPresent();
    }

    /** How much a parcel should hold where each of {@code peers} has one in the making. */
    public int loadFor(int peers) {
        return Math.min(Math.clamp(ALL_LOADS_BYTES / peers, SMALLEST_LOAD, LARGEST_LOAD), maxBytes - HEADER_ROOM);
    }

    /** Names what makes a mailbox's flows. It runs under a link's inbound lock, and gives null once the mailbox has ended. */
    public void listen(long port, Function<Link, @Nullable Flow> flows) {
        mailboxes.put(port, flows);
    }

    public void stopListening(long port) {
        mailboxes.remove(port);
    }

    /** The flow of a team, or of a mailbox that listens. */
    public Flow flow(int pe, long port) {
        Flow flow = to(pe).inbound.open(port);
        if (flow == null) {
            health.requireRunning();
            throw new IllegalStateException("PE " + health.myPe() + ": the mailbox has ended");
        }
        return flow;
    }

    /** Sends a copy of a batch or of its reply, without waiting. Those who send bound how many are under way. */
    public void send(int pe, int kind, byte[] bytes, int length) {
        to(pe).send(kind, 0, 0, Buffer.of(MemorySegment.ofArray(bytes)), length);
    }

    /** Serves the links once, without a turn for the transports, and says whether there was anything. */
    public boolean serveNow() {
        try {
            return serve(true);
        } catch (ComponentException e) {
            throw ComponentErrors.translate(health, e);
        }
    }

    /** The parcels that have arrived so far. */
    public long parcels() {
        return inUse.stream().mapToLong(link -> link.inbound.parcels()).sum();
    }

    /** No parcel is handled once this returns. */
    @Override
    public void close() {
        ProgressThread helper;
        synchronized (this) {
            closed = true;
            helper = thread;
        }
        if (helper != null) {
            helper.stop();
        }
        inUse.forEach(link -> link.inbound.close());
        // A thread in the middle of a batch waits for nothing that outlasts the job's end.
        while (!serving.compareAndSet(false, true)) {
            LockSupport.parkNanos(10_000);
        }
    }

    Link to(int pe) {
        Link known = links.get(pe);
        if (known != null) {
            return known;
        }
        Link made = new Link(this, pe);
        known = links.compareAndExchange(pe, null, made);
        if (known == null) {
            inUse.add(made);
        }
        return known != null ? known : made;
    }

    @Nullable
    Flow newFlow(Link link, long port) {
        if (Parcel.kindOf(port) == Parcel.TEAM) {
            return new Flow(link, port);
        }
        Function<Link, @Nullable Flow> flows = mailboxes.get(port);
        return flows == null ? null : flows.apply(link);
    }

    Carrier carrierTo(int pe) {
        Messenger messenger = messengers.get(routes.forData(pe)).orElse(null);
        return messenger == null
                ? Objects.requireNonNull(rings).writerFor(pe)
                : new MessengerCarrier(messenger, pool, health.myPe(), pe);
    }

    /** A batch is answered outside the transport that brought it. */
    void serveLater(Parcel batch) {
        batches.add(batch);
        serveInBackground();
        ProgressThread helper = thread;
        if (helper != null) {
            helper.call();
        }
    }

    void retryLater(Link link) {
        stillBacklogged(link);
        hurry();
    }

    void stillBacklogged(Link link) {
        backlogged.add(link);
    }

    boolean hasWork() {
        Rings ready = rings;
        return !batches.isEmpty() || (ready != null && ready.haveRecords());
    }

    /** Whether there may be work that nobody rings for. */
    boolean needsPolling() {
        return !allRingsMapped || !backlogged.isEmpty();
    }

    boolean serveInThread() {
        if (!waits.hasSleepers()) {
            Objects.requireNonNull(rings).setAsleep(false);
        }
        if (!backlogged.isEmpty()) {
            routes.transports().forEach(named -> named.transport().progress());
        }
        return serveNow();
    }

    private synchronized void startThread() {
        Rings ready = rings;
        if (thread == null && ready != null && !closed) {
            ProgressThread helper = new ProgressThread(this, ready.bell());
            thread = helper;
            helper.start();
        }
    }

    /** A wait for the transport may be in the middle of one of its operations, and so must not start another. */
    private boolean serve(boolean mayUseTransport) {
        Rings ready = rings;
        if (ready == null || closed) {
            return false;
        }
        boolean worked = ready.poll(this, mayUseTransport);
        if ((batches.isEmpty() && backlogged.isEmpty()) || !serving.compareAndSet(false, true)) {
            return worked;
        }
        boolean served = false;
        try {
            for (Parcel batch = batches.poll(); batch != null; batch = batches.poll()) {
                (batch.port == Parcel.REQUEST ? onRequest : onReply).accept(batch);
                pool.giveBack(batch);
                served = true;
            }
            for (int left = mayUseTransport || allRingsMapped ? backlogged.size() : 0; left > 0; left--) {
                served |= backlogged.remove().retry();
            }
        } catch (OutOfMemoryError e) {
            health.broke(e);
            throw e;
        } finally {
            serving.setRelease(false);
        }
        if (served) {
            waits.wake();
        }
        return worked || served;
    }

    /** Runs within the transport, on any thread. */
    private void arrive(MemorySegment buffer, long at, int length) {
        try {
            long senderAndNumber = word(buffer, at);
            to((int) senderAndNumber)
                    .inbound
                    .arrive(
                            (int) (senderAndNumber >>> Integer.SIZE),
                            word(buffer, at + 8),
                            word(buffer, at + 16),
                            word(buffer, at + 24),
                            buffer,
                            at + Parcel.HEADER_BYTES,
                            length - Parcel.HEADER_BYTES);
        } catch (RuntimeException | Error e) {
            health.broke(e);
        }
    }

    private static long word(MemorySegment buffer, long at) {
        return buffer.get(JAVA_LONG_UNALIGNED, at);
    }
}
