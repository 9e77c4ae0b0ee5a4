package io.jshmem.mtl.psm;

import java.lang.foreign.MemorySegment;

/** Hears the replies to requests, under the shared endpoint's lock and perhaps inside a handler. */
interface ReplyListener {
    /** The PE whose request it was. */
    LocalPe origin();

    /** {@code payload} is native, and ends with the call. */
    void replied(Status status, MemorySegment payload);
}
