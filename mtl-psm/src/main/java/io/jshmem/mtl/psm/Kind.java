package io.jshmem.mtl.psm;

/** What an active message is for. */
enum Kind {
    /** A request with its data. A compare-and-swap has the new elements, and then the expected ones. */
    SHORT,
    /** Asks the target to receive or send a piece through the matched queue. */
    LONG,
    /** A messenger's parcel, or a part of one. */
    PARCEL,
    /** Answers any of the above. */
    REPLY,
    /** The target has finished with a piece. */
    PIECE_DONE
}
