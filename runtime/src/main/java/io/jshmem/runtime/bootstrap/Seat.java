package io.jshmem.runtime.bootstrap;

/** A PE's place in a job within this JVM. */
record Seat(ThreadJobState state, int rank) {
    /** Bound on a PE's thread, since Guice builds the bootstrap there. */
    static final ScopedValue<Seat> TAKEN = ScopedValue.newInstance();
}
