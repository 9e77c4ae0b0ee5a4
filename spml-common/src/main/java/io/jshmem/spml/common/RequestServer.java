package io.jshmem.spml.common;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The target's side of every transport that sends {@link Request}s: a table of this PE's regions, on which it applies
 * them. No address comes from the network. Any thread may call it.
 *
 * <p>A refusal is an {@link AccessRefusedException} whose message completes "cannot access PE 3: ".
 *
 * @param <R> what the transport keeps for a region
 */
public final class RequestServer<R extends ServedRegion> {
    private final Map<Long, R> regions = new ConcurrentHashMap<>();

    /** Serves a region from now on. */
    public void add(R region) {
        if (regions.putIfAbsent(region.key(), region) != null) {
            throw new ComponentException("the key " + region.key() + " belongs to another region");
        }
    }

    /** Waits for a request under way in the region, and refuses all later ones. Removing twice is harmless. */
    public void remove(R region) {
        regions.remove(region.key(), region);
        region.revoke();
    }

    /** The regions that it serves. */
    public List<R> all() {
        return List.copyOf(regions.values());
    }

    /** The region with this key, or a refusal. */
    public R find(long key) {
        R region = regions.get(key);
        if (region == null) {
            throw new AccessRefusedException("it has no region " + key + ", which may have been freed");
        }
        return region;
    }

    /** Applies a request whose code is {@link Request#isValid valid}, and writes its reply, if it has one. */
    public void serve(
            long code, long key, long offset, MemorySegment data, long dataAt, MemorySegment reply, long replyAt) {
        if (code != Request.FLUSH) {
            find(key).serve(code, offset, data, dataAt, reply, replyAt);
        }
    }
}
