package io.jshmem.spml.common;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Region;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The target's side of every transport that sends {@link Request}s: a table of this PE's regions, on which it applies
 * them. No address comes from the network. Any thread may call it.
 */
public final class RequestServer {
    private final Map<Long, ServedRegion> regions = new ConcurrentHashMap<>();

    /** Serves a region under the number {@code key}, until the result is closed. */
    public ServedRegion open(long key, Region region) {
        ServedRegion served = new ServedRegion(key, region, regions);
        if (regions.putIfAbsent(key, served) != null) {
            throw new ComponentException("the key " + key + " belongs to another region");
        }
        return served;
    }

    /** The open region of this number, or an {@link AccessRefusedException}. */
    public ServedRegion find(long key) {
        ServedRegion region = regions.get(key);
        if (region == null) {
            throw new AccessRefusedException("it has no region " + key + ", which may have been freed");
        }
        return region;
    }

    /**
     * Applies a request whose code is {@link Request#isValid valid}, and writes its reply, if it has one.
     *
     * @throws AccessRefusedException with a reason that completes "cannot access PE 3: "
     */
    public void serve(
            long code, long key, long offset, MemorySegment data, long dataAt, MemorySegment reply, long replyAt) {
        if (code != Request.FLUSH) {
            find(key).serve(code, offset, data, dataAt, reply, replyAt);
        }
    }
}
