package io.jshmem.mtl.psm;

/** What an active message is for. */
enum Kind {
    WRITE(Rights.WRITE),
    READ(Rights.READ),
    /** An atomic without a result. */
    UPDATE(Rights.WRITE),
    /** An atomic that returns the old elements. */
    FETCH(Rights.READ_WRITE),
    /** Compare and swap: the payload holds the new elements, then the expected ones. */
    COMPARE(Rights.READ_WRITE),
    /** Asks the target to receive a piece through the matched queue. */
    LONG_WRITE(Rights.WRITE),
    /** Asks the target to send a piece through the matched queue. */
    LONG_READ(Rights.READ),
    /** A messenger's parcel, or a part of one. */
    PARCEL(Rights.NONE),
    /** Answers any of the above. */
    REPLY(Rights.NONE),
    /** The target has finished with a piece. */
    PIECE_DONE(Rights.NONE);

    private final Rights needs;

    Kind(Rights needs) {
        this.needs = needs;
    }

    Rights needs() {
        return needs;
    }

    /** Whether the initiator gets data back, so that it counts as a read. */
    boolean fetches() {
        return needs.include(Rights.READ);
    }

    boolean isLong() {
        return this == LONG_WRITE || this == LONG_READ;
    }

    boolean isAtomic() {
        return this == UPDATE || this == FETCH || this == COMPARE;
    }
}
