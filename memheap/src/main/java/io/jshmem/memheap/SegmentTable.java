package io.jshmem.memheap;

import io.jshmem.memheap.Voting.Verdict;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Region;
import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A PE's segments. Adding and removing are collective, and made by one thread at a time; any thread may look up.
 *
 * <pre>
 * first segment:  | user heap | key directory | the runtime's words |
 *                             '----------- private area ------------'
 * </pre>
 */
public final class SegmentTable implements AutoCloseable {
    /** What an address belongs to. */
    public enum Kind {
        USER_HEAP,
        PRIVATE,
        WINDOW,
        FOREIGN
    }

    /** Reads a peer's memory, for the key directory. */
    public interface PeerReader {
        void get(PeerKey key, long offset, MemorySegment destination);
    }

    /** When a PE fetches its peers' keys to a new segment. */
    public enum KeyExchange {
        /** Its neighbours' at once, and the others' on first touch, so that no connection is opened unasked. */
        AUTO,
        EAGER,
        LAZY
    }

    private record Location(Segment segment, long offset) {}

    private final Job job;
    private final Routes routes;
    private final LongFunction<SharedSegment> provider;
    private final KeyExchange keyExchange;
    private final List<Segment> segments = new CopyOnWriteArrayList<>();
    private final Map<Long, Region> served = new ConcurrentHashMap<>();
    private final BitSet slots = new BitSet();
    private long nextId;

    /** Once a PE's provider leaves names, neighbours attach at once to all that follows, windows' request slots too. */
    private boolean namesInUse;

    private long privateStart = Long.MAX_VALUE;
    private @Nullable KeyDirectory directory;

    /** {@code provider} creates a segment of a given size. */
    public SegmentTable(Job job, Routes routes, LongFunction<SharedSegment> provider, KeyExchange keyExchange) {
        this.job = job;
        this.routes = routes;
        this.provider = provider;
        this.keyExchange = keyExchange;
    }

    /** Adds the first segment, whose keys go through {@code launcher}. Sizes are whole pages. */
    public Segment addFirst(long userBytes, long runtimeBytes, KeyStore launcher, PeerReader reader, Voting voting) {
        long size = userBytes + KeyDirectory.BYTES + runtimeBytes;
        Segment first = add(id -> Region.ofHeap(id, provider.apply(size)), launcher, voting);
        privateStart = userBytes;
        directory = new KeyDirectory(first, privateStart, reader);
        return first;
    }

    /** Where the runtime's words start in the first segment. */
    public long runtimeStart() {
        return privateStart + KeyDirectory.BYTES;
    }

    /** Adds a segment to the heap on all PEs, or on none with a {@link NoMemoryException}. */
    public Segment addHeap(long byteSize, Voting voting) {
        return add(id -> Region.ofHeap(id, provider.apply(byteSize)), Objects.requireNonNull(directory), voting);
    }

    /** Adds a window on all PEs, or on none with a {@link NoMemoryException}. */
    public Segment addWindow(List<MemorySegment> parts, boolean writable, Voting voting) {
        return add(id -> Region.ofWindow(id, parts, writable), Objects.requireNonNull(directory), voting);
    }

    /** Releases a segment that no PE uses any more. */
    public void remove(Segment segment) {
        segments.remove(segment);
        served.remove(segment.region().id());
        slots.clear(segment.slot());
        segment.close();
    }

    /** This PE's side of a region, from before peers can have its key until it is removed. */
    public @Nullable Region region(long id) {
        return served.get(id);
    }

    /** What a local address belongs to. */
    public Kind kindOf(long address) {
        Location found = locate(address);
        if (found == null) {
            return Kind.FOREIGN;
        }
        if (found.segment().isWindow()) {
            return Kind.WINDOW;
        }
        return found.segment().slot() == 0 && found.offset() >= privateStart ? Kind.PRIVATE : Kind.USER_HEAP;
    }

    /** The memory of {@code pe} that matches {@code local}, if that is in the heap and the peer's is mapped. */
    public Optional<MemorySegment> translate(MemorySegment local, int pe) {
        Location found = locate(local.address());
        if (found == null || found.segment().isWindow()) {
            return Optional.empty();
        }
        return found.segment().peer(pe).mapped().map(memory -> memory.asSlice(found.offset(), local.byteSize()));
    }

    @Override
    public void close() {
        routes.transports().forEach(named -> named.transport().stopServing());
        // Last to first, since the first holds the directory.
        List.copyOf(segments).reversed().forEach(this::remove);
    }

    private @Nullable Location locate(long address) {
        for (Segment segment : segments) {
            long before = 0;
            for (MemorySegment part : segment.region().parts()) {
                if (address >= part.address() && address - part.address() < part.byteSize()) {
                    return new Location(segment, before + address - part.address());
                }
                before += part.byteSize();
            }
        }
        return null;
    }

    private Segment add(LongFunction<Region> newRegion, KeyStore keys, Voting voting) {
        long id = nextId++;
        int slot = slots.nextClearBit(0);
        if (slot >= KeyDirectory.SLOTS) {
            throw new NoMemoryException(
                    "the limit of " + KeyDirectory.SLOTS + " live windows and heap segments is reached; free a window");
        }
        Segment segment = null;
        try {
            String failure = null;
            try {
                segment = new Segment(newRegion.apply(id), slot, job, routes, keys);
                // A peer's request can arrive before the vote has ended here.
                served.put(id, segment.region());
                segment.open();
            } catch (ComponentException e) {
                failure = e.getMessage();
            }
            namesInUse |= pass(voting.vote(failure, segment != null && hasName(segment)));
            Objects.requireNonNull(segment, "a PE without a segment voted no");
            if (keyExchange != KeyExchange.LAZY || namesInUse) {
                pass(voting.vote(fetchKeys(segment), false));
                segment.region().backing().ifPresent(SharedSegment::removeName);
            }
        } catch (RuntimeException e) {
            served.remove(id);
            if (segment != null) {
                segment.close();
            }
            throw e;
        }
        slots.set(slot);
        segments.add(segment);
        return segment;
    }

    private @Nullable String fetchKeys(Segment segment) {
        try {
            for (int pe = 0; pe < job.nPes(); pe++) {
                if (keyExchange == KeyExchange.EAGER || job.isNeighbour(pe)) {
                    segment.peer(pe);
                }
            }
            return null;
        } catch (PeerLostException e) {
            throw e;
        } catch (ComponentException e) {
            return e.getMessage();
        }
    }

    private static boolean hasName(Segment segment) {
        return segment.region().backing().filter(SharedSegment::hasName).isPresent();
    }

    private static boolean pass(Verdict verdict) {
        if (verdict.failure() != null) {
            throw new NoMemoryException(verdict.failure());
        }
        return verdict.flag();
    }
}
