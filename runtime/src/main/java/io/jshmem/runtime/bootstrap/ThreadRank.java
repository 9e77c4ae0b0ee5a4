package io.jshmem.runtime.bootstrap;

/** A PE's place in a job within this JVM. */
record ThreadRank(ThreadJobState state, int rank) {
    /** Bound on a PE's thread, since Guice builds the bootstrap there. */
    static final ScopedValue<ThreadRank> CURRENT = ScopedValue.newInstance();
}
