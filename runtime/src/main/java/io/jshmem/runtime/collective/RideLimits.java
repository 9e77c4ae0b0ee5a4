package io.jshmem.runtime.collective;

/** Up to which sizes a collective's data travels with its ballots. Every member decides alike. */
final class RideLimits {
    /** Across nodes. Above it, sending the data once for each step costs more than the rounds that it saves. */
    static final int RIDER_BYTES = 64 << 10;

    /** Within a node, what a member reads from all stages together. Above it, the extra copy costs more than a round. */
    static final int STAGED_BYTES = 4 << 10;

    private RideLimits() {}
}
