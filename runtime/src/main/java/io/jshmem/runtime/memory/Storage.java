package io.jshmem.runtime.memory;

import io.jshmem.memheap.PeerKey;
import io.jshmem.memheap.Segment;
import io.jshmem.memheap.SymmetricHeap;
import io.jshmem.os.NativeAccess;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One allocation or window, which its slices and views share. The public fields are the hot path's: they are plain, so a
 * thread that races with {@code free} may miss it for a while. {@link Quarantine} keeps that from doing harm.
 */
public final class Storage {
    private static final @Nullable MemorySegment[] NO_PES = {};
    private static final long[] NO_ADDRESSES = {};

    /** By PE, the whole segment where loads and stores may reach it, else null. Empty once freed. */
    public @Nullable MemorySegment[] mapped;

    /** As {@link #mapped}, for the CPU's atomics. */
    public @Nullable MemorySegment[] mappedForAtomics;

    /** As {@link #mapped}, for single elements: see {@link Segment#addresses}. */
    public long[] addresses;

    /** As {@link #addresses}, for the CPU's atomics. */
    public long[] addressesForAtomics;

    /** Whether it is live and in one piece. */
    public boolean plainReads;

    /** Whether it is live, in one piece and writable. */
    public boolean plainWrites;

    final SymmetricHeap.@Nullable Block block;

    final RunningCalls calls = new RunningCalls();

    /** Its place in {@link LiveStorages}. */
    int position;

    private final Memory memory;
    private final long id;
    private final Segment segment;
    private final long offset;
    private final long byteSize;
    private final boolean locallyWritable;
    private final @Nullable ArenaPin pin;
    private @Nullable Arena lentOut;
    private boolean ended;

    /** Whether the program may hold a segment of it that its end cannot revoke. */
    volatile boolean lentForGood;

    Storage(Memory memory, long id, SymmetricHeap.Block block, long byteSize) {
        this(memory, id, block.segment(), block, byteSize, null);
        if (memory.streams().allowsShortcut()) {
            mapped = segment.mappings();
            addresses = segment.addresses();
            if (memory.streams().routes().allowsCpuAtomics()) {
                mappedForAtomics = mapped;
                addressesForAtomics = addresses;
            }
        }
    }

    Storage(Memory memory, long id, Segment window, ArenaPin pin) {
        this(memory, id, window, null, window.region().byteSize(), pin);
    }

    private Storage(
            Memory memory,
            long id,
            Segment segment,
            SymmetricHeap.@Nullable Block block,
            long byteSize,
            @Nullable ArenaPin pin) {
        this.memory = memory;
        this.id = id;
        this.segment = segment;
        this.block = block;
        this.offset = block == null ? 0 : block.offset();
        this.byteSize = byteSize;
        this.pin = pin;
        List<MemorySegment> parts = segment.region().parts();
        locallyWritable = block != null || parts.stream().noneMatch(MemorySegment::isReadOnly);
        mapped = memory.nobodyMapped();
        mappedForAtomics = mapped;
        addresses = memory.noAddresses();
        addressesForAtomics = addresses;
        plainReads = parts.size() <= 1;
        plainWrites = plainReads && locallyWritable;
    }

    public Memory memory() {
        return memory;
    }

    /** The same on every PE, and never used again. */
    public long id() {
        return id;
    }

    public Segment segment() {
        return segment;
    }

    public Region region() {
        return segment.region();
    }

    /** Where it starts in its segment. */
    public long offset() {
        return offset;
    }

    public long byteSize() {
        return byteSize;
    }

    public boolean isLocallyWritable() {
        return locallyWritable;
    }

    public void requireLive() {
        if (ended) {
            throw afterEnd();
        }
    }

    /** Opens a call that {@code free} must wait for. The check that this storage is live comes after it. */
    public RunningCalls enter() {
        return calls.enter();
    }

    private IllegalStateException afterEnd() {
        String what =
                segment.isWindow() ? "window #" + id + " was freed" : "allocation #" + id + " was freed or resized";
        return new IllegalStateException(
                "PE " + memory.job().myPe() + ": " + (memory.isClosing() ? "the job has been shut down" : what));
    }

    public PeerKey peer(int pe) {
        try {
            return segment.peer(pe);
        } catch (ComponentException e) {
            throw ComponentErrors.translate(memory.health(), e);
        }
    }

    /** Gives {@code slice} this storage's lifetime. The arena is made only now, since closing one stops all threads. */
    @SuppressWarnings("MustBeClosedChecker") // end() closes it.
    public synchronized MemorySegment lend(MemorySegment slice) {
        requireLive();
        if (!NativeAccess.isAvailable()) {
            // Only a restricted method can give memory another lifetime.
            lentForGood = true;
            return slice;
        }
        if (lentOut == null) {
            lentOut = Arena.ofShared();
        }
        return slice.reinterpret(lentOut, null);
    }

    /** Ends the handle, with its slices, views and lent segments. */
    synchronized void end() {
        ended = true;
        plainReads = false;
        plainWrites = false;
        mapped = NO_PES;
        mappedForAtomics = NO_PES;
        addresses = NO_ADDRESSES;
        addressesForAtomics = NO_ADDRESSES;
        try {
            if (lentOut != null) {
                lentOut.close();
            }
            lentOut = null;
        } catch (IllegalStateException inUseByNativeCode) {
            lentForGood = true;
            segment.keepMapped();
        }
    }

    /** Gives a window's memory back to its owner, unless a lent segment still points into it. */
    synchronized void unpin() {
        if (pin != null && lentOut == null) {
            pin.close();
        }
    }
}
