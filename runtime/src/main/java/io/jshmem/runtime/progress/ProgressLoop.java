package io.jshmem.runtime.progress;

import io.jshmem.WaitInterruptedException;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Waiter;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The PE's one wait loop: it spins, then yields, then sleeps, and runs the {@link Poller}s all the while. */
@SuppressWarnings("ThreadPriorityCheck") // Yielding only makes a wait quicker; nothing relies on it.
public final class ProgressLoop implements Waiter {
    public static final long FOR_EVER = Long.MAX_VALUE;

    private static final int LOOKS_PER_SPIN = 256;
    private static final int PAUSED_LOOKS = 16;
    private static final long SPIN_NANOS = 3_000;

    /** A round trip over TCP, for a thread that waits for a transport or serves one. */
    private static final long TRANSPORT_SPIN_NANOS = 25_000;

    private static final long YIELD_NANOS = 2_000_000;
    private static final long SHORTEST_SLEEP_NANOS = 10_000;
    private static final long SHORTEST_BELL_SLEEP_NANOS = 4_000_000;

    /** Waking can cost 100 us in a virtual machine, and an idle PE is to use under 2% of a core. */
    private static final long LONGEST_SLEEP_NANOS = 20_000_000;

    /** A sleeper without a bell oversleeps by at most this fraction of the time that it has waited. */
    private static final int OVERSLEEP_DIVISOR = 8;

    private final Health health;
    private final Sleepers sleepers;
    private final @Nullable Profile profile;
    private final Crowding crowding = new Crowding();
    private volatile Poller[] pollers = {};

    public ProgressLoop(Health health, Sleepers sleepers, @Nullable Profile profile) {
        this.health = health;
        this.sleepers = sleepers;
        this.profile = profile;
    }

    /** Has every wait from now on run {@code poller}, after those that were added before. */
    public synchronized void add(Poller poller) {
        Poller[] more = Arrays.copyOf(pollers, pollers.length + 1);
        more[pollers.length] = poller;
        pollers = more;
    }

    /** Runs no poller any more, since what they drive is about to close. */
    public synchronized void stop() {
        pollers = new Poller[0];
    }

    /** How often a caller in a hurry may pause and look for itself before it calls {@link #await}. */
    public int looksBeforeWaiting() {
        return profile == null && crowding.allowsSpinning() ? PAUSED_LOOKS : 0;
    }

    /** Waits, ignoring an interrupt and keeping its status. */
    public void await(Wait wait) {
        await(wait, FOR_EVER, false);
    }

    /** Returns false if the timeout passed first. */
    public boolean await(Wait wait, long timeoutNanos, boolean interruptible) {
        if (profile == null) {
            return look(wait) || keepWaiting(wait, timeoutNanos, interruptible);
        }
        long start = System.nanoTime();
        try {
            return look(wait) || keepWaiting(wait, timeoutNanos, interruptible);
        } finally {
            profile.waited(wait.cause(), System.nanoTime() - start);
        }
    }

    /** One turn of the loop, for a program that polls and has found nothing. */
    public void idle() {
        health.check();
        progress(WaitCause.VALUE);
        if (Thread.currentThread().isVirtual()) {
            // Nothing preempts a virtual thread, and the one that it waits for may need its carrier.
            Thread.yield();
        }
    }

    @Override
    public void until(BooleanSupplier done, String what) {
        await(new TransportWait(done, what));
    }

    @Override
    public void wake() {
        sleepers.wakeAll();
    }

    @Override
    public void peerLost(int pe, String reason) {
        health.peerFailed(pe, reason);
    }

    /**
     * Looks a few hundred times without a break, which ends nearly every wait between PEs that have a core each. Reading
     * the clock or pausing between two looks would add about 30 ns to such a wait.
     */
    private boolean look(Wait wait) {
        for (int looks = crowding.allowsSpinning() && wait.cause() != WaitCause.TRANSPORT ? LOOKS_PER_SPIN : 1;
                looks > 0;
                looks--) {
            if (wait.isOver()) {
                return true;
            }
        }
        return false;
    }

    private boolean keepWaiting(Wait wait, long timeoutNanos, boolean interruptible) {
        Thread thread = Thread.currentThread();
        long start = System.nanoTime();
        long lastActivity = start;
        long spinNanos = wait.cause() == WaitCause.TRANSPORT ? TRANSPORT_SPIN_NANOS : SPIN_NANOS;
        Sleepers.Sleeper sleeper = null;
        boolean interrupted = false;
        try {
            for (long now = start; ; now = System.nanoTime()) {
                if (progress(wait.cause())) {
                    lastActivity = now;
                    spinNanos = TRANSPORT_SPIN_NANOS;
                } else if (sleeper != null && sleeper.wasWoken()) {
                    lastActivity = now;
                }
                if (wait.isOver()) {
                    return true;
                }
                health.check();
                long waited = now - start;
                long idle = now - lastActivity;
                if (interruptible && thread.isInterrupted()) {
                    throw new WaitInterruptedException(
                            "PE " + health.myPe() + " was interrupted while it waited for " + wait.describe());
                }
                if (waited >= timeoutNanos) {
                    return false;
                }
                boolean mayYield = idle < YIELD_NANOS && crowding.allowsYielding(now);
                if (idle < spinNanos && crowding.allowsSpinning()) {
                    Thread.onSpinWait();
                } else if (sleeper == null && (!mayYield || waited > YIELD_NANOS)) {
                    sleeper = sleepers.add(wait, start);
                } else if (mayYield || sleeper == null) {
                    yieldCore(thread);
                } else {
                    // A set status would make every park return at once.
                    interrupted |= !interruptible && Thread.interrupted();
                    sleeper.reportIfStalled(waited);
                    sleep(wait, thread, idle, timeoutNanos - waited);
                }
            }
        } finally {
            if (sleeper != null) {
                sleeper.leave();
            }
            if (interrupted) {
                thread.interrupt();
            }
        }
    }

    private void yieldCore(Thread thread) {
        long before = System.nanoTime();
        Thread.yield();
        if (!thread.isVirtual()) {
            crowding.yielded(before, System.nanoTime());
        }
    }

    private static void sleep(Wait wait, Thread thread, long idle, long timeLeft) {
        Bell bell = wait.bell();
        long nanos = Math.clamp(idle / OVERSLEEP_DIVISOR, SHORTEST_SLEEP_NANOS, LONGEST_SLEEP_NANOS);
        if (bell != null && !thread.isVirtual()) {
            bell.sleepUnlessOver(wait, Math.max(nanos, SHORTEST_BELL_SLEEP_NANOS));
        } else {
            LockSupport.parkNanos(Math.min(nanos, timeLeft));
        }
    }

    private boolean progress(WaitCause cause) {
        boolean worked = false;
        try {
            for (Poller poller : pollers) {
                worked |= poller.poll(cause);
            }
        } catch (ComponentException e) {
            throw ComponentErrors.translate(health, e);
        }
        return worked;
    }

    private record TransportWait(BooleanSupplier done, String describe) implements Wait {
        @Override
        public boolean isOver() {
            return done.getAsBoolean();
        }

        @Override
        public WaitCause cause() {
            return WaitCause.TRANSPORT;
        }
    }
}
