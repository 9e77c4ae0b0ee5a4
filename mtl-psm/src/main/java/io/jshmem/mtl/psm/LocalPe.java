package io.jshmem.mtl.psm;

import io.jshmem.os.Unchecked;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.Job;
import io.jshmem.spi.Waiter;
import io.jshmem.spml.common.Request;
import io.jshmem.spml.common.RequestServer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** One PE at the process's endpoint: it validates and applies what peers ask of it. Callers hold the shared endpoint's lock. */
final class LocalPe {
    private final RequestServer<OpenRegion> regions = new RequestServer<>();
    private final Counters counters = new Counters();
    private final Reassembly parcels = new Reassembly();
    private final Job job;
    private final Waiter waiter;
    private final MemorySegment immediate = MemorySegment.ofArray(new long[1]);
    private boolean hasNews;
    private volatile boolean left;

    LocalPe(Job job, Waiter waiter) {
        this.job = job;
        this.waiter = waiter;
    }

    long jobId() {
        return job.id();
    }

    RequestServer<OpenRegion> regions() {
        return regions;
    }

    /** The region that holds a local buffer, pinned, or null if the library must not be given that buffer. */
    @Nullable
    OpenRegion pinAround(MemorySegment local) {
        for (OpenRegion region : regions.all()) {
            if (region.pinAround(local)) {
                return region;
            }
        }
        return null;
    }

    Counters counters() {
        return counters;
    }

    Reassembly parcels() {
        return parcels;
    }

    void lose(int pe, String reason) {
        waiter.peerLost(pe, reason);
    }

    /** Needs no lock. */
    void leave() {
        left = true;
    }

    boolean hasLeft() {
        return left;
    }

    /** Checks key, whole range and right, the signal's too. */
    OpenRegion admit(Operation operation) {
        if (left) {
            throw new AccessRefusedException("it has left the job");
        }
        OpenRegion region = regions.find(operation.key());
        region.check(operation.code(), operation.offset(), operation.byteSize());
        Operation.Signal signal = operation.signal();
        if (signal != null) {
            regions.find(signal.key()).check(signal.code(), signal.offset(), Long.BYTES);
        }
        return region;
    }

    /** Applies a short request, and leaves the data that it fetches in {@code answer}. */
    void serve(Chunk request, long payload, Frame answer) {
        OpenRegion region = admit(request.operation());
        long reply = answer.reserve(request.operation().fetches() ? request.length() : 0);
        region.serve(request.code(), request.offset(), Unchecked.MEMORY, payload, Unchecked.MEMORY, reply);
        served(region, request);
    }

    /** The end-of-message mark raises the event: it counts the operation, and delivers its immediate data. */
    void served(OpenRegion region, Chunk request) {
        if (!request.last()) {
            return;
        }
        Operation operation = request.operation();
        Operation.Signal signal = operation.signal();
        if (signal != null) {
            immediate.set(ValueLayout.JAVA_LONG, 0, signal.immediate());
            regions.serve(signal.code(), signal.key(), signal.offset(), immediate, 0, immediate, 0);
            counters.add(Counters.Name.SIGNALS, 1);
        }
        counters.add(operation.fetches() ? Counters.Name.REMOTE_READS : Counters.Name.REMOTE_WRITES, 1);
        region.count(operation);
        if (Request.kind(operation.code()) == Request.Kind.PUT && FlightRecorder.isInitialized()) {
            RemoteWriteEvent.raise(job.myPe(), region, operation);
        }
    }

    /** Turns {@code answer} into a refusal.  */
    Status refuse(Throwable cause, Kind kind, int slot, Frame answer) {
        counters.add(Counters.Name.REFUSALS, 1);
        Status status = left ? Status.GONE : Status.REFUSED;
        answer.start(Chunk.answer(kind, status, slot));
        answer.append(cause instanceof AccessRefusedException ? String.valueOf(cause.getMessage()) : cause.toString());
        return status;
    }

    /** Notes that a waiter's condition may have changed, and says whether that is new since the last {@link #wake}. */
    boolean noteNews() {
        boolean first = !hasNews;
        hasNews = true;
        return first;
    }

    void wake() {
        hasNews = false;
        waiter.wake();
    }
}
