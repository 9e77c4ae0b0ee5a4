package io.jshmem.tck;

import java.lang.foreign.MemorySegment;

/** The way to one region, through a transport or a single-copy module. Only one PE uses a region's paths. */
interface Path {
    Exposed target();

    void put(long offset, MemorySegment source);

    void get(long offset, MemorySegment destination);

    /** Returns when all that was put has arrived. */
    void complete();
}
