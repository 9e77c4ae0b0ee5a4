package io.jshmem.runtime.memory;

import io.jshmem.HeapExhaustedException;
import io.jshmem.memheap.Segment;
import io.jshmem.memheap.SegmentTable;
import io.jshmem.memheap.Sizes;
import io.jshmem.memheap.SymmetricHeap;
import io.jshmem.memheap.SymmetricHeap.Block;
import io.jshmem.runtime.job.Failures;
import io.jshmem.runtime.job.Health;
import io.jshmem.runtime.profile.FlightEvents;
import io.jshmem.runtime.rma.Streams;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.wait.WaitLoop;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Allocating, resizing, exposing and freeing: collectives on the world team, whose guard also guards the heap. */
public final class Memory implements AutoCloseable {
    /** A cache line, so that arrays which different PEs write do not share one. */
    public static final long DEFAULT_ALIGNMENT = 64;

    /** Up to here a block is zeroed before the PEs have agreed, which saves a round and wastes little on a mismatch. */
    private static final long HOPEFUL_BYTES = 64 << 10;

    private final Job job;
    private final SegmentTable table;
    private final SymmetricHeap heap;
    private final TeamState world;
    private final Streams streams;
    private final WaitLoop waits;
    private final Health health;
    private final @Nullable MemorySegment[] nobodyMapped;
    private final long[] noAddresses;
    private final LiveStorages live = new LiveStorages();
    private long lastId;

    public Memory(
            Job job,
            SegmentTable table,
            SymmetricHeap heap,
            TeamState world,
            Streams streams,
            WaitLoop waits,
            Health health) {
        this.job = job;
        this.table = table;
        this.heap = heap;
        this.world = world;
        this.streams = streams;
        this.waits = waits;
        this.health = health;
        nobodyMapped = new MemorySegment[job.nPes()];
        noAddresses = Segment.nowhere(job.nPes());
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

    public WaitLoop waits() {
        return waits;
    }

    public Health health() {
        return health;
    }

    @Nullable
    MemorySegment[] nobodyMapped() {
        return nobodyMapped;
    }

    long[] noAddresses() {
        return noAddresses;
    }

    /** {@code method} tells an array from a lock of the same size. */
    public Storage allocate(String method, Supplier<String> call, Element type, long length, long alignment) {
        try (var _ = world.enter(call, () -> checkRequest(call, length, alignment))) {
            streams.defaultStream().quietBeforeRelease();
            long signature = Signature.of(method, type.signature(), length, alignment);
            return place(signature, type, length, Math.max(alignment, DEFAULT_ALIGNMENT));
        }
    }

    /** On failure the old storage is intact. */
    public Storage resize(
            Supplier<String> call, Runnable check, Storage old, Element type, long length, long alignment) {
        Runnable checks = () -> {
            check.run();
            checkRequest(call, length, alignment);
        };
        try (var _ = world.enter(call, checks)) {
            streams.quietAll();
            long signature = Signature.of("resize", old.id(), length, 0);
            Storage resized = place(signature, type, length, Math.max(alignment, DEFAULT_ALIGNMENT));
            long kept = Math.min(old.byteSize(), resized.byteSize());
            resized.region().write(resized.offset(), old.region().slice(old.offset(), kept));
            release(old);
            world.sync();
            return resized;
        }
    }

    public void free(Supplier<String> call, Runnable check, Storage storage) {
        try (var _ = world.enter(call, check)) {
            streams.quietAll();
            // A posted operation of a lock may still be on its way.
            streams.internal().quiet();
            world.agree(Signature.of("free", storage.id(), 0, 0));
            release(storage);
        }
    }

    public Storage expose(Supplier<String> call, Supplier<List<MemorySegment>> checkedParts, boolean writable) {
        try (var _ = world.enter(call, () -> {})) {
            List<MemorySegment> parts = world.checked(checkedParts);
            ArenaPin pin = world.checked(() -> new ArenaPin(parts));
            try {
                streams.defaultStream().quietBeforeRelease();
                world.agree(Signature.of("expose", writable ? 1 : 0, 0, 0));
                return keep(new Storage(this, ++lastId, addWindow(parts, writable), pin));
            } catch (RuntimeException e) {
                pin.close();
                throw e;
            }
        }
    }

    @Override
    public void close() {
        List<Storage> all = live.all();
        all.forEach(Storage::end);
        table.close();
        all.forEach(Storage::unpin);
    }

    private Segment addWindow(List<MemorySegment> parts, boolean writable) {
        try {
            return table.addWindow(parts, writable, world);
        } catch (NoMemoryException e) {
            throw new HeapExhaustedException("PE " + job.myPe() + ": cannot expose the window: " + e.getMessage());
        } catch (ComponentException e) {
            throw Failures.translate(health, e);
        }
    }

    private Storage place(long signature, Element type, long length, long alignment) {
        long bytes = length > Long.MAX_VALUE / type.width() ? Long.MAX_VALUE : length * type.width();
        Block block = heap.tryPlace(bytes, alignment);
        try {
            boolean hopeful = block != null && bytes <= HOPEFUL_BYTES;
            if (!hopeful) {
                world.agree(signature);
            }
            if (block == null) {
                block = heap.growAndPlace(bytes, alignment, world);
                FlightEvents.heapGrew(
                        job.myPe(), bytes, block.segment().region().byteSize());
            }
            // The place is part of the signature, so an allocator that is not deterministic cannot go unnoticed.
            long placed = Signature.mix(
                    Signature.mix(signature, block.segment().region().id()), block.offset());
            String failure = world.vote(hopeful ? placed : ~placed, prepare(block), false)
                    .failure();
            if (failure != null) {
                throw new NoMemoryException(failure);
            }
            return keep(new Storage(this, ++lastId, block, bytes));
        } catch (RuntimeException e) {
            if (block != null) {
                heap.free(block);
            }
            throw switch (e) {
                case NoMemoryException none -> exhausted(type, length, none);
                case ComponentException other -> Failures.translate(health, other);
                default -> e;
            };
        }
    }

    private @Nullable String prepare(Block block) {
        try {
            heap.prepare(block);
            return null;
        } catch (ComponentException e) {
            return e.getMessage();
        }
    }

    private Storage keep(Storage storage) {
        live.add(storage);
        return storage;
    }

    private void release(Storage storage) {
        storage.end();
        if (storage.segment().isWindow()) {
            // Single copy has no check at the target, so the owner keeps its memory until no peer has a key.
            storage.segment().dropKeys();
            world.sync();
            table.remove(storage.segment());
            storage.unpin();
        } else {
            heap.free(Objects.requireNonNull(storage.block));
        }
        live.remove(storage);
    }

    private void checkRequest(Supplier<String> call, long length, long alignment) {
        if (length < 0) {
            throw new IllegalArgumentException("PE " + job.myPe() + ": " + call.get() + ": the length is negative");
        }
        if (Long.bitCount(alignment) != 1 || alignment < 0 || alignment > SharedSegment.ALIGNMENT) {
            throw new IllegalArgumentException("PE " + job.myPe() + ": " + call.get()
                    + ": the alignment must be a power of two up to " + Sizes.format(SharedSegment.ALIGNMENT));
        }
    }

    private HeapExhaustedException exhausted(Element type, long length, NoMemoryException cause) {
        BigInteger bytes = BigInteger.valueOf(length).multiply(BigInteger.valueOf(type.width()));
        String request = bytes.bitLength() < Long.SIZE ? Sizes.format(bytes.longValue()) : bytes + " B";
        return new HeapExhaustedException("PE " + job.myPe() + ": cannot allocate " + request + ": the heap holds "
                + Sizes.format(heap.liveBytes()) + " of at most " + Sizes.format(heap.maxBytes()) + "; "
                + cause.getMessage() + ". Free an array, or raise memheap.max-size.");
    }
}
