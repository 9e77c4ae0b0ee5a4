package io.jshmem.mtl.psm;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A PE's regions by key. Any thread may use it. */
final class RegionTable {
    private final Map<Long, OpenRegion> regions = new ConcurrentHashMap<>();
    private volatile @Nullable OpenRegion lastAdmitted;

    /** Without a requested key it picks a random negative one, which no region number equals and no stale key hits. */
    OpenRegion add(long id, OptionalLong requestedKey, List<MemorySegment> ranges, Rights rights, boolean pinnable) {
        long key = requestedKey.orElseGet(() -> ThreadLocalRandom.current().nextLong(Long.MIN_VALUE, 0));
        OpenRegion region = new OpenRegion(id, key, ranges, rights, pinnable);
        if (regions.putIfAbsent(key, region) != null) {
            throw new ComponentException("the key " + key + " belongs to another region");
        }
        return region;
    }

    void remove(OpenRegion region) {
        regions.remove(region.key(), region);
        region.revoke();
        lastAdmitted = null;
    }

    List<OpenRegion> all() {
        return List.copyOf(regions.values());
    }

    /** The region, if the access is allowed. Else an {@link AccessRefusedException} gives the reason. */
    OpenRegion admit(long key, Rights needed, long offset, long length) {
        OpenRegion region = lastAdmitted;
        if (region == null || region.key() != key || region.isRevoked()) {
            region = regions.get(key);
            lastAdmitted = region;
        }
        if (region == null) {
            throw new AccessRefusedException("no region has the key " + key + "; it may have been freed");
        }
        region.check(needed, offset, length);
        return region;
    }

    /** The region that holds a local buffer, pinned, or null if the library must not be given that buffer. */
    @Nullable
    OpenRegion pinAround(MemorySegment local) {
        for (OpenRegion region : regions.values()) {
            if (region.pinAround(local)) {
                return region;
            }
        }
        return null;
    }
}
