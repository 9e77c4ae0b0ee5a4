package io.jshmem.spml.sm;

import io.jshmem.os.Warning;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.spml.NodeServices;
import io.jshmem.spi.sshmem.Attachment;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The two ways to a neighbour's memory that is not mapped: its request slots, and a single-copy endpoint. */
final class Neighbour implements AutoCloseable {
    /** An owner that waits inside the library answers within these, which saves waking its progress thread. */
    private static final int SPINS_BEFORE_RINGING = 64;

    /**
     * What all of a PE's neighbours have in common.
     *
     * @param progress serves this PE's own request slots
     * @param requestBytes counts what requests carried
     * @param notReached for a neighbour that single copy does not reach
     */
    record Origin(
            Job job,
            NodeServices node,
            Waiter waiter,
            BooleanSupplier progress,
            LongAdder requestBytes,
            Warning notReached) {}

    private final Origin origin;
    private final int pe;
    private final Attachment attachment;
    private final RequestSlots requests;
    private final String awaited;

    /** Threads beyond one a slot queue here. In the wait loop, every answer would wake them all. */
    private final Semaphore turns = new Semaphore(RequestSlots.SLOTS);

    private SingleCopy.@Nullable Endpoint endpoint;

    Neighbour(Origin origin, int pe, byte[] slotsKey) {
        this.origin = origin;
        this.pe = pe;
        attachment = origin.node().attach(slotsKey);
        requests = new RequestSlots(attachment.memory());
        awaited = "an answer from the request slots of PE " + pe;
        if (requests.countAttached() == origin.job().neighbours().length - 1) {
            requests.ring();
        }
    }

    /** Has {@code fill} write a request, and returns what {@code collect} takes from the answer. */
    long request(Consumer<Slot> fill, ToLongFunction<Slot> collect) {
        // Those who have a turn drive progress, and give it up when the job fails.
        turns.acquireUninterruptibly();
        try {
            return exchange(fill, collect);
        } finally {
            turns.release();
        }
    }

    private long exchange(Consumer<Slot> fill, ToLongFunction<Slot> collect) {
        Slot slot = claim();
        boolean ownerHasIt = false;
        try {
            fill.accept(slot);
            ownerHasIt = true;
            requests.post(slot);
            awaitAnswer(slot);
            ownerHasIt = false;
            if (slot.isRefused()) {
                throw requests.isClosed() ? gone() : new AccessRefusedException(slot.reason());
            }
            origin.requestBytes().add(slot.length());
            return collect.applyAsLong(slot);
        } finally {
            // After a failed wait the owner may yet answer, so that slot is never used again.
            if (!ownerHasIt) {
                slot.release();
            }
        }
    }

    private Slot claim() {
        int preferred = origin.job().myPe();
        Slot slot = requests.tryClaim(preferred);
        if (slot != null) {
            return slot;
        }
        AtomicReference<@Nullable Slot> claimed = new AtomicReference<>();
        BooleanSupplier done = () -> {
            if (claimed.get() == null) {
                claimed.set(requests.tryClaim(preferred));
            }
            return claimed.get() != null || requests.isClosed();
        };
        origin.waiter().until(done, awaited);
        slot = claimed.get();
        if (slot == null) {
            throw gone();
        }
        return slot;
    }

    private void awaitAnswer(Slot slot) {
        for (int spin = 0; spin < SPINS_BEFORE_RINGING; spin++) {
            if (slot.isAnswered()) {
                return;
            }
            if (!origin.progress().getAsBoolean()) {
                Thread.onSpinWait();
            }
        }
        requests.ring();
        origin.waiter().until(() -> slot.isAnswered() || requests.isClosed(), awaited);
        if (!slot.isAnswered()) {
            throw gone();
        }
    }

    /** Makes a single copy, during which the owner does not leave. */
    void copy(SingleCopy.PeerMemory memory, long offset, MemorySegment local, boolean outward) {
        requests.countCopies(1);
        try {
            if (requests.isClosed()) {
                throw gone();
            }
            if (outward) {
                memory.copyTo(offset, local);
            } else {
                memory.copyFrom(offset, local);
            }
        } finally {
            requests.countCopies(-1);
        }
    }

    private PeerLostException gone() {
        return new PeerLostException(pe, "it left the job before it answered an access to its memory");
    }

    /** The single-copy way to a region, or null if this neighbour cannot be reached so. */
    synchronized SingleCopy.@Nullable PeerMemory openForCopies(byte[] copyKey) {
        SingleCopy singleCopy = origin.node().singleCopy().orElse(null);
        if (singleCopy == null || copyKey.length == 0) {
            return null;
        }
        if (endpoint == null) {
            try {
                endpoint = singleCopy.endpoint(pe);
            } catch (PeerLostException e) {
                throw e;
            } catch (ComponentException e) {
                // Start-up tried only one neighbour, and this one may run under other rules.
                origin.notReached()
                        .giveOnce("copies with PE " + pe
                                + " go through the request slots, which is slower, since smsc cannot reach it: "
                                + e.getMessage() + ". Start all PEs of a node alike, or pass --mca smsc none.");
                return null;
            }
        }
        return endpoint.unpackKey(copyKey);
    }

    @Override
    public synchronized void close() {
        if (endpoint != null) {
            endpoint.close();
            endpoint = null;
        }
        attachment.close();
    }
}
