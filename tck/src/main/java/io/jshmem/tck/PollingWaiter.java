package io.jshmem.tck;

import io.jshmem.spi.Waiter;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A PE's wait loop. It sleeps early, since the kit's PEs often outnumber the cores. */
final class PollingWaiter implements Waiter {
    private static final int SPINS = 50;
    private static final long SLEEP_NANOS = 50_000;
    private static final String NOT_WAITING = "is outside the wait loop";

    private final Gathering gathering;
    private final Set<Thread> sleepers = ConcurrentHashMap.newKeySet();
    private volatile BooleanSupplier progress = () -> false;
    private volatile String state = NOT_WAITING;
    private volatile OptionalLong deadline = OptionalLong.empty();
    private volatile boolean lostPeer;

    PollingWaiter(Gathering gathering) {
        this.gathering = gathering;
    }

    void drive(BooleanSupplier newProgress) {
        progress = newProgress;
    }

    String state() {
        return state;
    }

    @Override
    public void until(BooleanSupplier done, String what) {
        await(() -> done.getAsBoolean() || throwIfHopeless(what), what, progress);
    }

    /** Ends the component's waits with an exception once this time has passed. */
    void giveUpAfter(Duration patience) {
        deadline = OptionalLong.of(System.nanoTime() + patience.toNanos());
    }

    boolean hasLostPeer() {
        return lostPeer;
    }

    private boolean throwIfHopeless(String what) {
        if (lostPeer || deadline.stream().anyMatch(end -> System.nanoTime() - end > 0)) {
            throw new IllegalStateException("gave up waiting for " + what);
        }
        return false;
    }

    /** Waits as a program does that only computes: without a call into the component. */
    void idleUntil(BooleanSupplier done, String what) {
        await(done, what, () -> false);
    }

    private void await(BooleanSupplier done, String what, BooleanSupplier work) {
        boolean interrupted = false;
        state = "waits for " + what;
        try {
            for (int idle = 0; !done.getAsBoolean(); idle = work.getAsBoolean() ? 0 : Math.min(idle + 1, SPINS)) {
                if (gathering.failure() != null) {
                    throw new IllegalStateException("the job has failed");
                }
                if (idle == SPINS) {
                    interrupted |= Thread.interrupted();
                    sleepers.add(Thread.currentThread());
                    LockSupport.parkNanos(SLEEP_NANOS);
                    sleepers.remove(Thread.currentThread());
                }
            }
        } finally {
            state = NOT_WAITING;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void wake() {
        gathering.countWake();
        sleepers.forEach(LockSupport::unpark);
    }

    @Override
    public void peerLost(int pe, String reason) {
        if (gathering.isSpoiled()) {
            lostPeer = true;
        } else {
            gathering.fail(new AssertionError("the component reported PE " + pe + " as lost: " + reason));
        }
    }
}
