package io.jshmem.runtime.memory;

import io.jshmem.memheap.Segment;
import io.jshmem.memheap.SegmentTable;
import io.jshmem.memheap.SymmetricHeap;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.rma.Streams;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.spi.Job;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A PE's live storages, and what their handles need of the PE. {@link Allocations} and {@link Windows} make storages, and
 * this class ends them. All of that is collective on the world team, whose turn also guards the heap.
 */
public final class Memory implements AutoCloseable {
    private final Job job;
    private final SegmentTable table;
    private final TeamState world;
    private final Streams streams;
    private final ProgressLoop waits;
    private final Allocations allocations;
    private final Windows windows;
    private final @Nullable MemorySegment[] nobodyMapped;
    private final long[] noAddresses;
    private final LiveStorages live = new LiveStorages();
    private final Quarantine quarantine;
    private final MemoryWatch watch;
    private long lastId;
    private volatile boolean closing;

    public Memory(
            Job job,
            SegmentTable table,
            SymmetricHeap heap,
            TeamState world,
            Streams streams,
            ProgressLoop waits,
            MemoryWatch watch) {
        this.watch = watch;
        this.job = job;
        this.table = table;
        this.world = world;
        this.streams = streams;
        this.waits = waits;
        nobodyMapped = new MemorySegment[job.nPes()];
        noAddresses = Segment.nowhere(job.nPes());
        quarantine = new Quarantine(heap, world, streams, waits);
        allocations = new Allocations(this, heap, world, quarantine, watch);
        windows = new Windows(this, world, quarantine);
    }

    public Allocations allocations() {
        return allocations;
    }

    public Windows windows() {
        return windows;
    }

    public Job job() {
        return job;
    }

    public SegmentTable table() {
        return table;
    }

    public Streams streams() {
        return streams;
    }

    public ProgressLoop waits() {
        return waits;
    }

    public Health health() {
        return streams.health();
    }

    /** Collective. Completes all operations, and ends an allocation or a window. */
    public void free(Supplier<String> call, Runnable check, Storage storage) {
        try (var _ = world.enter(call, check)) {
            streams.quietAll();
            // A posted operation of a lock may still be on its way.
            streams.internal().quiet();
            world.voting().agree(Signature.of("free", storage.id(), 0, 0));
            release(storage);
        }
    }

    /** Ends all storages, and completes what other threads have begun on them while the peers still answer. */
    public void endAll() {
        closing = true;
        watch.close();
        List<RunningCalls> running = new ArrayList<>();
        boolean madeByOthers = false;
        for (Storage storage : live.all()) {
            storage.end();
            running.add(storage.calls);
            madeByOthers |= !storage.calls.wasMadeByThisThread();
        }
        VarHandle.fullFence();
        if (madeByOthers) {
            OtherThreads.refresh();
        }
        quarantine.complete(running);
    }

    boolean isClosing() {
        return closing;
    }

    @Override
    public void close() {
        closing = true;
        watch.close();
        List<Storage> all = live.all();
        all.forEach(Storage::end);
        table.close();
        all.forEach(Storage::unpin);
    }

    @Nullable
    MemorySegment[] nobodyMapped() {
        return nobodyMapped;
    }

    long[] noAddresses() {
        return noAddresses;
    }

    /** The number of the next storage, which is the same on every PE. */
    long nextId() {
        return ++lastId;
    }

    Storage keep(Storage storage) {
        live.add(storage);
        return storage;
    }

    /** Ends a storage that all PEs have agreed to end. */
    void release(Storage storage) {
        storage.end();
        if (storage.segment().isWindow()) {
            windows.withdraw(storage);
        } else {
            quarantine.add(storage, Objects.requireNonNull(storage.block));
        }
        live.remove(storage);
    }

    /** Ends {@code old}, and gives the start of its block to a new storage. */
    Storage shorten(Storage old, long byteSize) {
        old.end();
        quarantine.isolate(old.calls);
        live.remove(old);
        Storage shorter = new Storage(this, nextId(), Objects.requireNonNull(old.block), byteSize);
        shorter.lentForGood = old.lentForGood;
        return keep(shorter);
    }
}
