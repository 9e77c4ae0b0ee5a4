package io.jshmem.mtl.psm;

import java.lang.foreign.MemorySegment;

/** Hears the replies to requests, under the hub's lock and perhaps inside a handler. */
interface Listener {
    /** The PE whose request it was. */
    Station origin();

    /** {@code payload} is native, and ends with the call. */
    void replied(Status status, MemorySegment payload);
}
