package io.jshmem.memheap;

import io.jshmem.os.MappedRange;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.UnregistrableException;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A stretch of the heap, or a window: the local memory, its registrations, and the cache of peers' keys. */
public final class Segment {
    /** In place of an address. It stays negative when an offset is added. */
    public static final long NOWHERE = Long.MIN_VALUE;

    private final Region region;
    private final int slot;
    private final Job job;
    private final Routes routes;
    private final KeyStore keys;
    private final List<Registration> registrations = new ArrayList<>();
    private final AtomicReferenceArray<@Nullable PeerKey> peers;
    private final @Nullable MemorySegment[] mappings;
    private final long[] addresses;

    /** Never emptied, so that each address ever given out stays safe while this segment is reachable. */
    private final Queue<MappedRange> ranges = new ConcurrentLinkedQueue<>();

    private final long ownAddress;
    private final int grain;
    private boolean unregistered;
    private volatile boolean closed;
    private volatile boolean mustStayMapped;

    Segment(Region region, int slot, Job job, Routes routes, KeyStore keys) {
        this.region = region;
        this.slot = slot;
        this.job = job;
        this.routes = routes;
        this.keys = keys;
        peers = new AtomicReferenceArray<>(job.nPes());
        mappings = new MemorySegment[job.nPes()];
        addresses = nowhere(job.nPes());
        long bits = Long.BYTES;
        for (MemorySegment part : region.parts()) {
            bits |= part.address() | part.byteSize();
        }
        grain = (int) Long.lowestOneBit(bits);
        ownAddress = isWindow() ? NOWHERE : lease(region.parts().getFirst());
    }

    /** A table like {@link #addresses}, in which no PE has one. */
    public static long[] nowhere(int pes) {
        long[] table = new long[pes];
        Arrays.fill(table, NOWHERE);
        return table;
    }

    public Region region() {
        return region;
    }

    public boolean isWindow() {
        return region.backing().isEmpty();
    }

    /** Whether a transport refused this PE's side, so that peers send requests for it. */
    public boolean isUnregistered() {
        return unregistered;
    }

    /** The widest element, up to 8 bytes, for which every local part is aligned and whole. */
    public int grain() {
        return grain;
    }

    /** Each PE's memory, or null where it is not mapped or not yet fetched. The hot path reads this very array. */
    public @Nullable MemorySegment[] mappings() {
        return mappings;
    }

    /** Where each of {@link #mappings} starts, if it is a {@link MappedRange}; else {@link #NOWHERE}. */
    public long[] addresses() {
        return addresses;
    }

    /** As {@link #addresses}, for this PE's side. */
    public long ownAddress() {
        return ownAddress;
    }

    /** The key to a PE's side, fetched on first use. Any thread may ask. */
    public PeerKey peer(int pe) {
        PeerKey known = peers.get(pe);
        return known != null ? known : fetch(pe);
    }

    /** Backs a range of a heap segment with pages. */
    public void commit(long offset, long length) {
        region.backing().orElseThrow().commit(offset, length);
    }

    /** The program holds an address into this segment that cannot be revoked, so unmapping could crash it. */
    public void keepMapped() {
        mustStayMapped = true;
    }

    int slot() {
        return slot;
    }

    /** Registers with every transport and publishes the key. After a failure, {@link #close} undoes what was done. */
    void open() {
        List<byte @Nullable []> transportKeys = new ArrayList<>();
        for (Routes.Named named : routes.transports()) {
            try {
                Registration registration = named.transport().register(region);
                registrations.add(registration);
                transportKeys.add(registration.packKey());
            } catch (RuntimeException e) {
                if (!(e instanceof UnregistrableException && isWindow())) {
                    String what =
                            (isWindow() ? "a window of " : "a heap segment of ") + Sizes.format(region.byteSize());
                    throw new ComponentException(
                            "spml " + named.name() + " cannot register " + what + ": " + e.getMessage(), e);
                }
                transportKeys.add(null);
                unregistered = true;
            }
        }
        keys.publish(slot, new PublishedKey(region.id(), region.byteSize(), grain, transportKeys).pack());
    }

    /** Ends this PE's access to its peers' sides, also that of a thread in the middle of a copy. */
    public void dropKeys() {
        closed = true;
        Arrays.fill(mappings, null);
        Arrays.fill(addresses, NOWHERE);
        for (int pe = 0; pe < peers.length() && !mustStayMapped; pe++) {
            forget(pe);
        }
    }

    void close() {
        dropKeys();
        keys.withdraw(slot);
        registrations.reversed().forEach(Registration::close);
        if (!mustStayMapped) {
            region.backing().ifPresent(SharedSegment::close);
        }
    }

    private PeerKey fetch(int pe) {
        requireOpen();
        PeerKey fetched;
        try {
            fetched = computed(pe).orElseGet(() -> exchanged(pe));
        } catch (PeerLostException e) {
            throw e;
        } catch (ComponentException e) {
            throw new ComponentException(
                    "cannot get the key of PE " + pe + " to segment " + region.id() + ": " + e.getMessage(), e);
        }
        // No lock, since fetching may wait for the network: threads that race all fetch, and one wins.
        PeerKey winner = peers.compareAndExchange(pe, null, fetched);
        if (winner != null) {
            fetched.close();
            return winner;
        }
        noteMapping(pe, fetched.memory());
        if (closed) {
            addresses[pe] = NOWHERE;
            forget(pe);
            requireOpen();
        }
        return fetched;
    }

    private void noteMapping(int pe, @Nullable MemorySegment memory) {
        mappings[pe] = memory;
        if (memory == null || isWindow() || memory.isReadOnly() || memory.byteSize() < region.byteSize()) {
            return;
        }
        addresses[pe] = lease(memory);
    }

    private long lease(MemorySegment memory) {
        MappedRange range = MappedRange.behind(memory);
        if (range == null) {
            return NOWHERE;
        }
        ranges.add(range);
        return memory.address();
    }

    /** A window's length differs by PE, so its key is always read. */
    private Optional<PeerKey> computed(int pe) {
        if (isWindow() || routes.forAtomics(pe) != routes.forData(pe)) {
            return Optional.empty();
        }
        return routes.transport(routes.forData(pe))
                .computeKey(pe, region.id())
                .map(key -> new PeerKey(pe, region.id(), region.byteSize(), grain, key, key, memoryOf(pe, key)));
    }

    private PeerKey exchanged(int pe) {
        PublishedKey packed = PublishedKey.unpack(keys.read(pe, slot));
        if (packed.generation() != region.id()) {
            throw new ComponentException("the key is stale: it belongs to segment " + packed.generation());
        }
        RemoteKey data = unpack(routes.forData(pe), pe, packed);
        try {
            RemoteKey atomics =
                    routes.forAtomics(pe) == routes.forData(pe) ? data : unpack(routes.forAtomics(pe), pe, packed);
            return new PeerKey(pe, region.id(), packed.byteSize(), packed.grain(), data, atomics, memoryOf(pe, data));
        } catch (RuntimeException e) {
            data.close();
            throw e;
        }
    }

    private RemoteKey unpack(int route, int pe, PublishedKey packed) {
        byte[] key = packed.transportKeys().get(route);
        if (key == null) {
            return Unregistered.KEY;
        }
        return routes.transport(route)
                .computeKey(pe, region.id())
                .orElseGet(() -> routes.transport(route).unpackKey(pe, key));
    }

    private @Nullable MemorySegment memoryOf(int pe, RemoteKey key) {
        boolean own = pe == job.myPe() && region.parts().size() == 1;
        return own ? region.parts().getFirst() : key.mapped().orElse(null);
    }

    private void forget(int pe) {
        PeerKey key = peers.getAndSet(pe, null);
        if (key != null) {
            key.close();
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("PE " + job.myPe() + ": segment " + region.id() + " was released");
        }
    }
}
