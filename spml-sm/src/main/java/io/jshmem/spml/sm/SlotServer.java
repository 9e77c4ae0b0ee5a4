package io.jshmem.spml.sm;

import io.jshmem.spi.Job;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.NodeServices;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.SharedSegment;
import io.jshmem.spml.common.RequestServer;
import io.jshmem.spml.common.ServedRegion;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** This PE's request slots, and the thread that serves them while the program computes. */
final class SlotServer implements AutoCloseable {
    /**
     * How long the thread looks for a next request before it sleeps. It spins and never yields: beside a computing
     * thread a yield costs a whole time slice, during which nobody could wake it.
     */
    private static final long LINGER_NANOS = 10_000;

    /** If nothing came, the thread most likely shares the requester's core and only held it up. */
    private static final int WAKES_AFTER_VAIN_LINGERING = 16;

    /** A neighbour that was killed within a copy never ends it. */
    private static final long LONGEST_COPY_NANOS = 5_000_000_000L;

    private final int myPe;
    private final int otherNeighbours;
    private final Waiter waiter;
    private final RequestServer<ServedRegion> regions;
    private final SharedSegment segment;
    private final byte[] key;
    private final Attachment attachment;
    private final RequestSlots requests;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private boolean drained;
    private int wakesUntilLingering;

    SlotServer(Job job, NodeServices node, Waiter waiter, RequestServer<ServedRegion> regions) {
        myPe = job.myPe();
        otherNeighbours = job.neighbours().length - 1;
        this.waiter = waiter;
        this.regions = regions;
        segment = node.create(RequestSlots.BYTES);
        try {
            key = segment.key()
                    .orElseThrow(() -> new SetupException("spml sm needs memory that neighbours can attach, for its"
                            + " request slots. Add mmap to sshmem.select, or leave sm out with --mca spml ^sm."));
            segment.commit(0, RequestSlots.BYTES);
            // A provider that was built for this segment closes, with its segments, before the transport does.
            attachment = node.attach(key);
        } catch (RuntimeException e) {
            segment.close();
            throw e;
        }
        requests = new RequestSlots(attachment.memory());
        Thread.ofPlatform().daemon().name("jshmem-sm-progress-" + myPe).start(this::run);
    }

    byte[] key() {
        return key;
    }

    /** Serves what is posted, and says whether there was anything. Any number of threads may call it at once. */
    boolean serve() {
        int posts = requests.takePosts();
        if (posts == 0) {
            return false;
        }
        for (; posts != 0; posts &= posts - 1) {
            answer(requests.slot(Integer.numberOfTrailingZeros(posts)));
        }
        waiter.wake();
        return true;
    }

    private void answer(Slot slot) {
        try {
            MemorySegment memory = slot.memory();
            regions.serve(slot.code(), slot.region(), slot.offset(), memory, Slot.PAYLOAD, memory, Slot.PAYLOAD);
            slot.answer();
        } catch (RuntimeException e) {
            slot.refuse(String.valueOf(SmKey.refused(myPe, e.getMessage()).getMessage()));
        }
    }

    private void run() {
        try {
            while (!requests.isClosed()) {
                serveUntilIdle();
                requests.setAsleep(true);
                // The runtime removes only its own segments' names, and there is no collective step here.
                if (segment.hasName() && requests.attached() >= otherNeighbours) {
                    segment.removeName();
                }
                if (!requests.hasPosts() && !requests.isClosed()) {
                    requests.sleep();
                }
                requests.setAsleep(false);
            }
        } finally {
            // If this thread dies, requesters must not wait for it.
            requests.markClosed();
            stopped.complete(true);
        }
    }

    private void serveUntilIdle() {
        if (serve() && --wakesUntilLingering < 0) {
            wakesUntilLingering = linger() ? 0 : WAKES_AFTER_VAIN_LINGERING;
        }
    }

    /** Serves until there is a pause, and says whether anything came. */
    private boolean linger() {
        long start = System.nanoTime();
        long lastWork = start;
        while (System.nanoTime() - lastWork < LINGER_NANOS && !requests.isClosed()) {
            if (serve()) {
                lastWork = System.nanoTime();
            }
            Thread.onSpinWait();
        }
        return lastWork != start;
    }

    /**
     * Turns neighbours away and waits for their single copies. A PE that fails leaves alone, and its program may then
     * free a window's memory, which the kernel would go on writing to.
     */
    void stop() {
        if (drained) {
            return;
        }
        requests.markClosed();
        requests.ring();
        stopped.join();
        long start = System.nanoTime();
        while (requests.countCopies(0) > 0 && System.nanoTime() - start < LONGEST_COPY_NANOS) {
            LockSupport.parkNanos(100_000);
        }
        drained = true;
    }

    @Override
    public void close() {
        stop();
        attachment.close();
        segment.close();
    }
}
