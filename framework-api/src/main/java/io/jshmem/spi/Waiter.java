package io.jshmem.spi;

import java.util.function.BooleanSupplier;

/** The PE's one wait loop. A component that waits for a peer waits here, so that a dead peer ends the wait. */
public interface Waiter {
    /**
     * Spins, yields and then sleeps until {@code done} holds, calling every transport's {@code progress} meanwhile, so
     * hold no lock that it needs. Ignores an interrupt and keeps its status. When the job fails it throws an unchecked
     * exception, which the caller lets pass, leaving allocated whatever native code may still write to.
     *
     * @param what completes "PE 3 waits for ..." in a hang report
     */
    void until(BooleanSupplier done, String what);

    /** Makes sleeping waiters look again. A progress thread calls it after doing work; it is cheap if none sleeps. */
    void wake();

    /** Reports that a peer is unreachable for good. Every wait, now and later, ends with an exception. */
    void peerLost(int pe, String reason);
}
