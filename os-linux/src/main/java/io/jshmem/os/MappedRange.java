package io.jshmem.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A writable mapping whose addresses are safe to touch for as long as this object is reachable, even after its
 * release. So code that holds it can use plain addresses, and spare the JDK's check of an arena on every access.
 */
public final class MappedRange {
    /** By address. It keeps a range reachable until its release. */
    private static final NavigableMap<Long, MappedRange> IN_USE = new ConcurrentSkipListMap<>();

    /** Released ranges count against vm.max_map_count until a collection, which a program without garbage never has. */
    private static final int MOST_AWAITING_COLLECTION = 4096;

    private static final AtomicInteger AWAITING_COLLECTION = new AtomicInteger();

    private static final Queue<MemorySegment> IN_LIMBO = new ConcurrentLinkedQueue<>();

    private final long address;
    private final long length;
    private boolean released;

    /** Unmaps the range once it is unreachable. Null until {@link #behind} gives the range out. */
    private @Nullable MemorySegment lease;

    private MappedRange(long address, long length) {
        this.address = address;
        this.length = length;
    }

    /** Takes over a mapping from {@link Mappings#mapAligned}. */
    public static MappedRange adopt(long address, long length) {
        MappedRange range = new MappedRange(address, length);
        IN_USE.put(address, range);
        return range;
    }

    /** The range that {@code memory} begins and lies in, if there is one. */
    public static @Nullable MappedRange behind(MemorySegment memory) {
        MappedRange range = memory.isNative() ? IN_USE.get(memory.address()) : null;
        return range != null && range.leaseFor(memory) ? range : null;
    }

    /** Whether native {@code memory} lies within a range that is in use. */
    static boolean holds(MemorySegment memory) {
        var below = IN_USE.floorEntry(memory.address());
        return below != null && memory.byteSize() <= below.getKey() + below.getValue().length - memory.address();
    }

    /**
     * Lets go of the file and its pages at once, and of the addresses when nobody can use them any more. If the kernel
     * has no blank pages to give, the file stays mapped until then, which is as safe.
     *
     * @throws IllegalStateException if the kernel took the mapping away and gave nothing in its place
     */
    public synchronized void release() {
        if (released) {
            return;
        }
        released = true;
        IN_USE.remove(address);
        if (lease == null) {
            Mappings.unmap(address, length);
            return;
        }
        int blanked = Mappings.blank(address, length);
        if (blanked < 0 && !Mappings.isMapped(address, length)) {
            // The addresses may go to someone else, so the lease must never unmap them.
            IN_LIMBO.add(lease);
            throw new IllegalStateException("cannot keep the addresses of " + length + " bytes of freed memory safe: "
                    + Errno.describe(blanked) + ". Check ulimit -d, vm.overcommit_memory and vm.max_map_count.");
        }
        if (AWAITING_COLLECTION.incrementAndGet() % MOST_AWAITING_COLLECTION == 0) {
            System.gc();
        }
    }

    private synchronized boolean leaseFor(MemorySegment memory) {
        // The address of a dead segment may have gone to another mapping.
        if (released || memory.byteSize() > length || !memory.scope().isAlive()) {
            return false;
        }
        if (lease == null) {
            lease = MemorySegment.ofAddress(address).reinterpret(length, Arena.ofAuto(), new Unmap());
        }
        return true;
    }

    /** Static, as a clean-up that held its range would never run. */
    private static final class Unmap implements Consumer<MemorySegment> {
        @Override
        public void accept(MemorySegment range) {
            Mappings.unmap(range.address(), range.byteSize());
            AWAITING_COLLECTION.decrementAndGet();
        }
    }
}
