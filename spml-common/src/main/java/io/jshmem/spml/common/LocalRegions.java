package io.jshmem.spml.common;

import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.UnregistrableException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Opens this PE's regions to its peers, and lends their memory to the library as the local side of a transfer. */
final class LocalRegions {
    private final Engine engine;

    /** Of parts that overlap one may hide another, which only costs a copy. */
    private final ConcurrentSkipListMap<Long, Part> byAddress = new ConcurrentSkipListMap<>();

    LocalRegions(Engine engine) {
        this.engine = engine;
    }

    Registration register(Region region) {
        if (region.backing().isEmpty()) {
            region.parts().forEach(this::requireRegistrable);
        }
        List<Part> parts = new ArrayList<>();
        try {
            List<RegionKey.Part> keys = new ArrayList<>();
            for (MemorySegment memory : region.parts()) {
                Part part = map(region, memory);
                parts.add(part);
                keys.add(new RegionKey.Part(memory.address(), memory.byteSize(), part.pinned.remoteKey()));
            }
            byte[] key = new RegionKey(region.id(), region.writable(), keys).pack();
            ServedRegion served = new ServedRegion(region.id(), region);
            engine.server().add(served);
            parts.forEach(part -> byAddress.putIfAbsent(part.memory.address(), part));
            return new Opened(served, parts, key);
        } catch (RuntimeException e) {
            parts.forEach(Part::unmap);
            if (e instanceof NoMemoryException && region.backing().isEmpty()) {
                throw new UnregistrableException(String.valueOf(e.getMessage()));
            }
            throw e;
        }
    }

    /** Refuses on every network, so that what ran over TCP runs on a card too. */
    private void requireRegistrable(MemorySegment part) {
        if (part.isMapped()) {
            throw new UnregistrableException("it lies in a mapped file, which a card may refuse to pin, and which would"
                    + " crash " + engine.name() + " if it were cut short");
        }
        if (part.isReadOnly()) {
            throw new UnregistrableException("its memory is read-only, and a card may pin only what it can write");
        }
    }

    private Part map(Region region, MemorySegment memory) {
        boolean heap = region.backing().isPresent();
        return new Part(memory, region.writable(), engine.driver().pin(memory, region.writable(), heap));
    }

    /** The part that holds all of {@code local}, which then stays registered until {@link Part#giveBack}. */
    @Nullable
    Part borrow(MemorySegment local, boolean toWrite) {
        Map.Entry<Long, Part> below = local.isNative() ? byAddress.floorEntry(local.address()) : null;
        if (below == null) {
            return null;
        }
        Part part = below.getValue();
        boolean suits = local.address() - below.getKey() + local.byteSize() <= part.memory.byteSize()
                && (part.writable || !toWrite);
        return suits && part.tryBorrow() ? part : null;
    }

    /** One stretch of a region. */
    static final class Part {
        private final MemorySegment memory;
        private final boolean writable;
        private final Pinned pinned;
        private final AtomicInteger loans = new AtomicInteger();
        private volatile boolean withdrawn;

        private Part(MemorySegment memory, boolean writable, Pinned pinned) {
            this.memory = memory;
            this.writable = writable;
            this.pinned = pinned;
        }

        long handle() {
            return pinned.handle();
        }

        void giveBack() {
            loans.decrementAndGet();
        }

        private boolean tryBorrow() {
            loans.incrementAndGet();
            if (withdrawn) {
                giveBack();
                return false;
            }
            return true;
        }

        private void unmap() {
            pinned.close();
        }
    }

    private final class Opened implements Registration {
        private final ServedRegion served;
        private final List<Part> parts;
        private final byte[] key;

        Opened(ServedRegion served, List<Part> parts, byte[] key) {
            this.served = served;
            this.parts = parts;
            this.key = key;
        }

        @Override
        public byte[] packKey() {
            return key.clone();
        }

        @Override
        public void close() {
            engine.server().remove(served);
            for (Part part : parts) {
                part.withdrawn = true;
                byAddress.remove(part.memory.address(), part);
                if (part.loans.get() > 0) {
                    var _ = engine.drains(
                            () -> engine.await(() -> part.loans.get() == 0, "a transfer over " + engine.name()));
                }
                part.unmap();
            }
        }
    }
}
