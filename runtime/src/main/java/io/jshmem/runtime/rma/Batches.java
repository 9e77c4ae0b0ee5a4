package io.jshmem.runtime.rma;

import io.jshmem.memheap.SegmentTable;
import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.Buffering;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.progress.Wait;
import io.jshmem.spi.Job;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

/** A PE's batches, one for each target that it has sent requests to, and the progress thread's chore of sending those left behind. */
public final class Batches implements Buffering {
    /** A batch that has not grown for this long leaves. Each look takes some microseconds from the program. */
    private static final long LOOK_NANOS = 400_000;

    private static final int UNANSWERED_BYTES = 16 << 20;

    private final Job job;
    private final Links links;
    private final ProgressLoop waits;
    private final Health health;
    private final boolean gathering;
    private final int load;
    private final int window;
    private final Burst burst = new Burst();
    private final Map<Integer, Batch> byPe = new ConcurrentHashMap<>();
    private final Queue<Batch> watched = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean inUse = new AtomicBoolean();
    private final AtomicBoolean threadLooks = new AtomicBoolean();
    private final LongAdder operations = new LongAdder();
    private final LongAdder sent = new LongAdder();
    private long lastLook = System.nanoTime();

    /** Without {@code gathering}, only what has no other way goes as requests. */
    public Batches(Job job, Links links, SegmentTable table, ProgressLoop waits, Health health, boolean gathering) {
        this.job = job;
        this.links = links;
        this.waits = waits;
        this.health = health;
        this.gathering = gathering;
        load = links.loadFor(job.nPes());
        window = Math.clamp(UNANSWERED_BYTES / load / job.nPes(), 2, 16);
        links.handleBatches(new BatchServer(links, table, load)::serve, this::answer);
        links.assign(this::look);
    }

    /** The requests sent so far. */
    public long operations() {
        return operations.sum();
    }

    /** The batches sent so far. */
    public long sent() {
        return sent.sum();
    }

    /** Peers will send requests, perhaps over rings. */
    public void expectRequests() {
        links.serveInBackground();
    }

    @Override
    public void flush() {
        burst.pause();
        if (!watched.isEmpty()) {
            watched.forEach(Batch::send);
        }
    }

    Links links() {
        return links;
    }

    Burst burst() {
        return burst;
    }

    boolean isGathering() {
        return gathering;
    }

    Batch to(int pe) {
        if (inUse.compareAndSet(false, true)) {
            waits.addBuffering(this);
        }
        links.serveInBackground();
        return byPe.computeIfAbsent(pe, _ -> new Batch(pe, this, links, load));
    }

    /** Sends the batch with this ticket, and waits for its reply. */
    void complete(Batch batch, long ticket) {
        if (!batch.isAnswered(ticket)) {
            batch.sendUpTo(ticket);
            await(batch, () -> batch.isAnswered(ticket));
        }
    }

    /** After a batch has left: serves the peers, who may be as busy as we are, and waits while too many are unanswered. */
    void keepPace(Batch batch) {
        health.check();
        waits.progress(WaitCause.TRANSPORT);
        if (batch.unanswered() > window) {
            await(batch, () -> batch.unanswered() <= window);
        }
    }

    void count(int requests) {
        operations.add(requests);
        sent.increment();
    }

    void watch(Batch batch) {
        watched.add(batch);
        if (threadLooks.compareAndSet(false, true)) {
            links.hurry();
        }
    }

    private void await(Batch batch, BooleanSupplier condition) {
        waits.await(new Wait() {
            @Override
            public boolean isOver() {
                if (!links.isFar(batch.pe())) {
                    // The reply lies in a ring, and this wait, unlike a transport's own, may fetch it.
                    links.serveNow();
                }
                return condition.getAsBoolean();
            }

            @Override
            public WaitCause cause() {
                return WaitCause.TRANSPORT;
            }

            @Override
            public String describe() {
                return "the reply of PE " + batch.pe() + " to a batch of operations";
            }
        });
    }

    private void answer(Parcel reply) {
        Objects.requireNonNull(byPe.get(reply.sender)).answer(reply, job.myPe());
    }

    private long look(long now) {
        if (!threadLooks.get()) {
            return Links.Chore.NEVER;
        }
        if (now - lastLook < LOOK_NANOS) {
            return LOOK_NANOS - (now - lastLook);
        }
        lastLook = now;
        watched.removeIf(batch -> !batch.look(now));
        if (!watched.isEmpty()) {
            return LOOK_NANOS;
        }
        burst.end();
        threadLooks.set(false);
        return !watched.isEmpty() && threadLooks.compareAndSet(false, true) ? LOOK_NANOS : Links.Chore.NEVER;
    }
}
