package io.jshmem.runtime.memory;

import io.jshmem.HeapExhaustedException;
import io.jshmem.memheap.Sizes;
import io.jshmem.memheap.SymmetricHeap;
import io.jshmem.runtime.profile.FlightEvents;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.sshmem.SharedSegment;
import java.math.BigInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Places arrays in the symmetric heap, at the same offset on all PEs or on none. Every call is collective. */
public final class Allocations {
    /** A cache line, so that arrays which different PEs write do not share one. */
    public static final long DEFAULT_ALIGNMENT = 64;

    /** Up to here a block is zeroed before the PEs have agreed, which saves a round and wastes little on a mismatch. */
    private static final long ZEROED_EARLY_BYTES = 64 << 10;

    private final Memory memory;
    private final SymmetricHeap heap;
    private final TeamState world;
    private final Quarantine quarantine;
    private final MemoryWatch watch;
    private final int myPe;

    Allocations(Memory memory, SymmetricHeap heap, TeamState world, Quarantine quarantine, MemoryWatch watch) {
        this.watch = watch;
        this.quarantine = quarantine;
        this.memory = memory;
        this.heap = heap;
        this.world = world;
        myPe = memory.job().myPe();
    }

    /** {@code method} tells an array from a lock of the same size. */
    public Storage allocate(String method, Supplier<String> call, Element type, long length, long alignment) {
        try (var _ = world.enter(call, () -> checkRequest(call, length, alignment))) {
            memory.streams().defaultStream().quietBeforeRelease();
            long signature = Signature.of(method, type.signature(), length, alignment);
            return place(signature, type, length, alignment, null);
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
            memory.streams().quietAll();
            long signature = Signature.of("resize", old.id(), length, 0);
            Storage resized;
            try {
                resized = place(signature, type, length, alignment, old.block);
            } catch (HeapExhaustedException noRoomForACopy) {
                if (length > old.byteSize() / type.width()) {
                    throw noRoomForACopy;
                }
                return memory.shorten(old, length * type.width());
            }
            long kept = Math.min(old.byteSize(), resized.byteSize());
            resized.region().write(resized.offset(), old.region().slice(old.offset(), kept));
            memory.release(old);
            world.voting().sync();
            return resized;
        }
    }

    private Storage place(
            long signature, Element type, long length, long wantedAlignment, SymmetricHeap.@Nullable Block replaced) {
        long alignment = Math.max(wantedAlignment, DEFAULT_ALIGNMENT);
        long bytes = length > Long.MAX_VALUE / type.width() ? Long.MAX_VALUE : length * type.width();
        if (!heap.admits(bytes, replaced)) {
            world.voting().agree(signature);
            throw exhausted(type, length, whyNotAdmitted(bytes, replaced));
        }
        SymmetricHeap.Block block = heap.tryPlace(bytes, alignment);
        try {
            boolean zeroedEarly = block != null && bytes <= ZEROED_EARLY_BYTES;
            if (!zeroedEarly) {
                world.voting().agree(signature);
            }
            if (block == null && !quarantine.isEmpty()) {
                quarantine.tryToEmpty();
                block = heap.tryPlace(bytes, alignment);
            }
            if (block == null) {
                block = heap.growAndPlace(bytes, alignment, world.voting());
                FlightEvents.heapGrew(myPe, bytes, block.segment().region().byteSize());
            }
            // The place is part of the signature, so an allocator that is not deterministic cannot go unnoticed.
            long placed = Signature.mix(
                    Signature.mix(signature, block.segment().region().id()), block.offset());
            String failure = world.voting()
                    .vote(zeroedEarly ? placed : ~placed, prepare(block), false)
                    .failure();
            if (failure != null) {
                throw new NoMemoryException(failure);
            }
            watch.arraysHold(heap.liveBytes());
            return memory.keep(new Storage(memory, memory.nextId(), block, bytes));
        } catch (RuntimeException e) {
            if (block != null) {
                heap.free(block);
                if (e instanceof NoMemoryException) {
                    heap.trimAfter(block);
                }
            }
            throw switch (e) {
                case NoMemoryException none -> exhausted(type, length, "; " + none.getMessage());
                case ComponentException other -> ComponentErrors.translate(memory.health(), other);
                default -> e;
            };
        }
    }

    private @Nullable String prepare(SymmetricHeap.Block block) {
        try {
            heap.prepare(block);
            return null;
        } catch (ComponentException e) {
            return e.getMessage();
        }
    }

    private void checkRequest(Supplier<String> call, long length, long alignment) {
        if (length < 0) {
            throw new IllegalArgumentException("PE " + myPe + ": " + call.get() + ": the length is negative");
        }
        if (Long.bitCount(alignment) != 1 || alignment < 0 || alignment > SharedSegment.ALIGNMENT) {
            throw new IllegalArgumentException("PE " + myPe + ": " + call.get()
                    + ": the alignment must be a power of two up to " + Sizes.format(SharedSegment.ALIGNMENT));
        }
    }

    private String whyNotAdmitted(long bytes, SymmetricHeap.@Nullable Block replaced) {
        return replaced != null && bytes <= heap.maxBytes() - heap.liveBytes() + replaced.byteSize()
                ? "; a resize keeps the old array until the new one is filled, and this PE's share of memory cannot hold both. Free an array, or run fewer PEs on a node."
                : ". Free an array, or raise memheap.max-size.";
    }

    private HeapExhaustedException exhausted(Element type, long length, String cause) {
        BigInteger bytes = BigInteger.valueOf(length).multiply(BigInteger.valueOf(type.width()));
        String request = bytes.bitLength() < Long.SIZE ? Sizes.format(bytes.longValue()) : bytes + " B";
        return new HeapExhaustedException("PE " + myPe + ": cannot allocate " + request + ": the heap holds "
                + Sizes.format(heap.liveBytes()) + " of at most " + Sizes.format(heap.maxBytes()) + cause);
    }
}
