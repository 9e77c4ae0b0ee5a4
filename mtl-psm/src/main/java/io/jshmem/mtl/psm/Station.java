package io.jshmem.mtl.psm;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.Job;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import jdk.jfr.FlightRecorder;

/** One PE at the process's endpoint: it validates and applies what peers ask of it. Callers hold the hub's lock. */
final class Station {
    private final RegionTable regions = new RegionTable();
    private final Counters counters = new Counters();
    private final Reassembly parcels = new Reassembly();
    private final Job job;
    private final Waiter waiter;
    private boolean hasNews;
    private volatile boolean left;

    Station(Job job, Waiter waiter) {
        this.job = job;
        this.waiter = waiter;
    }

    long jobId() {
        return job.id();
    }

    RegionTable regions() {
        return regions;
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
        OpenRegion region = regions.admit(operation.key(), operation.needs(), operation.offset(), operation.byteSize());
        if (operation.kind().isAtomic()) {
            region.checkElements(
                    operation.offset(), operation.byteSize(), operation.type().width());
        }
        Operation.Signal signal = operation.signal();
        if (signal != null) {
            admit(signal).checkElements(signal.offset(), Long.BYTES, Long.BYTES);
        }
        return region;
    }

    private OpenRegion admit(Operation.Signal signal) {
        return regions.admit(signal.key(), Rights.WRITE, signal.offset(), Long.BYTES);
    }

    /** Applies a short request, and leaves the data that it fetches in {@code answer}. */
    void serve(Chunk request, MemorySegment payload, Frame answer) {
        OpenRegion region = admit(request.operation());
        switch (request.operation().kind()) {
            case WRITE -> region.write(request.offset(), payload);
            case READ -> {
                if (request.length() == Long.BYTES) {
                    answer.carry(region.readWord(request.offset()));
                } else {
                    region.read(request.offset(), answer.reserve(request.length()));
                }
            }
            case UPDATE -> region.update(request, payload, null);
            default -> region.update(request, payload, answer.reserve(request.length()));
        }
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
            admit(signal).signal(signal.offset(), operation.operator(), signal.immediate());
            counters.add(Counters.Name.SIGNALS, 1);
        }
        counters.add(operation.kind().fetches() ? Counters.Name.REMOTE_READS : Counters.Name.REMOTE_WRITES, 1);
        region.count(operation.kind());
        if ((operation.kind() == Kind.WRITE || operation.kind() == Kind.LONG_WRITE) && FlightRecorder.isInitialized()) {
            RemoteWriteEvent.raise(job.myPe(), region, operation);
        }
    }

    /** Turns {@code answer} into a refusal. Besides a bad request, the cause may be a mapped file that was cut short. */
    Status refuse(Throwable cause, Kind kind, int slot, Frame answer) {
        counters.add(Counters.Name.REFUSALS, 1);
        Status status = left ? Status.GONE : Status.REFUSED;
        answer.start(Chunk.answer(kind, status, slot));
        answer.append(
                cause instanceof AccessRefusedException
                        ? String.valueOf(cause.getMessage())
                        : "it cannot reach the memory of its own region: " + cause);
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
