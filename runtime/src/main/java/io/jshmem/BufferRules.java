package io.jshmem;

import io.jshmem.runtime.memory.Memory;

/** What collectives ask of their buffers. */
record BufferRules(Memory memory, int members) {
    /** For broadcasts, all-to-alls, reductions and scans, which may work in place. */
    void requireAlike(String method, SymmetricArray<?> dest, SymmetricArray<?> src) {
        requireUsable(method, dest, src);
        requireSameLength(method, dest.length, src.length);
        if (dest.span().overlaps(src.span()) && !dest.span().startsWith(src.span())) {
            throw refuse(method, dest + " and " + src + " partly overlap; they must be the same or apart");
        }
    }

    void requireApart(String method, SymmetricArray<?> dest, SymmetricArray<?> src) {
        requireUsable(method, dest, src);
        if (dest.span().overlaps(src.span())) {
            throw refuse(method, dest + " and " + src + " overlap; it cannot work in place");
        }
    }

    void requireSameLength(String method, long dest, long src) {
        if (dest != src) {
            throw refuse(method, "dest has " + dest + " elements and src " + src + "; slice one to fit");
        }
    }

    void requireEvenBlocks(long length) {
        if (length % members != 0) {
            throw refuse("allToAll", length + " elements do not divide among " + members + " PEs");
        }
    }

    void requireStrides(SymmetricArray<?> dest, SymmetricArray<?> src, long destStride, long sourceStride, long count) {
        requireApart("allToAll", dest, src);
        if (count < 0 || count > Long.MAX_VALUE / members) {
            throw refuse("allToAll", "the count for each PE, " + count + ", is out of range");
        }
        Stride all = Stride.elements(destStride, sourceStride, count * members);
        if (all.extent(destStride) > dest.length || all.extent(sourceStride) > src.length) {
            throw refuse(
                    "allToAll",
                    "the strides span " + all.extent(destStride) + " elements of dest and " + all.extent(sourceStride)
                            + " of src, which have " + dest.length + " and " + src.length);
        }
    }

    long[] requireCounts(long length, long[] counts) {
        if (counts.length != members) {
            throw refuse("allToAllV", "there are " + counts.length + " counts for " + members + " PEs");
        }
        long left = length;
        for (int pe = 0; pe < members; left -= counts[pe++]) {
            if (counts[pe] < 0 || counts[pe] > left) {
                throw refuse(
                        "allToAllV",
                        "the count for PE " + pe + " is " + counts[pe] + ", and src has " + left + " elements left");
            }
        }
        return counts;
    }

    void requireUsable(String method, SymmetricArray<?> dest, SymmetricArray<?> src) {
        dest.requireSameJob(memory);
        src.requireSameJob(memory);
        dest.requireRemotelyWritable(method);
        if (dest.type != src.type) {
            throw refuse(method, dest + " and " + src + " differ in type");
        }
        if (dest.span().aliases(src.span())) {
            throw refuse(
                    method, dest + " and " + src + " are different windows that overlap; use one, or keep them apart");
        }
    }

    int myPe() {
        return memory.job().myPe();
    }

    IllegalArgumentException refuse(String method, String problem) {
        return new IllegalArgumentException("PE " + myPe() + ": " + method + ": " + problem);
    }
}
