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
    private final SymmetricHeap heap;
    private final TeamState world;
    private final Streams streams;
    private final ProgressLoop waits;
    private final Allocations allocations;
    private final Windows windows;
    private final @Nullable MemorySegment[] nobodyMapped;
    private final long[] noAddresses;
    private final LiveStorages live = new LiveStorages();
    private long lastId;

    public Memory(
            Job job, SegmentTable table, SymmetricHeap heap, TeamState world, Streams streams, ProgressLoop waits) {
        this.job = job;
        this.table = table;
        this.heap = heap;
        this.world = world;
        this.streams = streams;
        this.waits = waits;
        nobodyMapped = new MemorySegment[job.nPes()];
        noAddresses = Segment.nowhere(job.nPes());
        allocations = new Allocations(this, heap, world);
        windows = new Windows(this, world);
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

    @Override
    public void close() {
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
            heap.free(Objects.requireNonNull(storage.block));
        }
        live.remove(storage);
    }
}
