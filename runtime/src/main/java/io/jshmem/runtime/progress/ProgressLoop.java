package io.jshmem.runtime.progress;

import io.jshmem.WaitInterruptedException;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Waiter;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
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

    /** Where nothing wakes a sleeper when a peer's write lands. */
    private static final long LONGEST_BLIND_SLEEP_NANOS = 5_000_000;

    /** A sleeper without a bell oversleeps by at most this fraction of the time that it has waited. */
    private static final int OVERSLEEP_DIVISOR = 8;

    private final Health health;
    private final Sleepers sleepers;
    private final @Nullable Profile profile;
    private final Oversubscription oversubscription = new Oversubscription();
    private volatile Poller[] pollers = {};
    private volatile Buffering[] buffering = {};
    private volatile BooleanSupplier beforeSleep = () -> false;
    private volatile long longestSleepNanos = LONGEST_SLEEP_NANOS;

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

    public synchronized void addBuffering(Buffering layer) {
        Buffering[] more = Arrays.copyOf(buffering, buffering.length + 1);
        more[buffering.length] = layer;
        buffering = more;
    }

    /** Names what must be done before a thread sleeps. If that returns true, the thread looks once more first. */
    public void beforeSleep(BooleanSupplier preparation) {
        beforeSleep = preparation;
    }

    public boolean hasSleepers() {
        return !sleepers.isEmpty();
    }

    /** For a transport that does not see arrivals, and so cannot wake a sleeper. */
    public void sleepBriefly() {
        longestSleepNanos = LONGEST_BLIND_SLEEP_NANOS;
    }

    /** Call it on entering what may wait for other PEs, and not in the wait: the last PE to arrive never waits. */
    public void flush() {
        for (Buffering layer : buffering) {
            layer.flush();
        }
    }

    /** Call it in each call that polls, whatever that finds. */
    public void flushIfDue() {
        for (Buffering layer : buffering) {
            layer.flushIfDue();
        }
    }

    /** As {@link #flush()}, unless the calling thread may not enter a collective now. */
    public void enterCollective(Supplier<String> call) {
        Buffering[] layers = buffering;
        if (layers.length > 0) {
            for (Buffering layer : layers) {
                layer.requireCollectiveAllowed(call);
            }
            flush();
        }
    }

    /** Runs no poller any more, since what they drive is about to close. */
    public synchronized void stop() {
        pollers = new Poller[0];
        buffering = new Buffering[0];
        beforeSleep = () -> false;
    }

    /** Whether a caller may spin for a moment by itself, before it calls {@link #await}. */
    public boolean allowsSpinning() {
        return profile == null && oversubscription.allowsSpinning();
    }

    /** How often a caller in a hurry may pause and look for itself before it calls {@link #await}. */
    public int looksBeforeWaiting() {
        return allowsSpinning() ? PAUSED_LOOKS : 0;
    }

    /** Waits, ignoring an interrupt and keeping its status. */
    public void await(Wait wait) {
        await(wait, FOR_EVER, false);
    }

    /** Returns false if the timeout passed first. */
    public boolean await(Wait wait, long timeoutNanos, boolean interruptible) {
        if (profile == null) {
            return keepWaiting(wait, timeoutNanos, interruptible);
        }
        long start = System.nanoTime();
        try {
            return keepWaiting(wait, timeoutNanos, interruptible);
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
        sleepers.wakeUnlessCrowded();
    }

    @Override
    public void peerLost(int pe, String reason) {
        health.peerFailed(pe, reason);
    }

    /**
     * It first looks a few hundred times without a break, which ends nearly every wait between PEs that have a core each.
     * Reading the clock or pausing between two looks would add about 30 ns to such a wait.
     */
    private boolean keepWaiting(Wait wait, long timeoutNanos, boolean interruptible) {
        for (int looks = oversubscription.allowsSpinning() && !wait.needsPollers() ? LOOKS_PER_SPIN : 1;
                looks > 0;
                looks--) {
            if (wait.isOver()) {
                return true;
            }
        }
        Thread thread = Thread.currentThread();
        long start = System.nanoTime();
        long lastActivity = start;
        long spinNanos = wait.crossesNetwork() ? TRANSPORT_SPIN_NANOS : SPIN_NANOS;
        SideWork sideWork = wait.sideWork();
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
                if (sideWork != null && sideWork.isDue()) {
                    // A PE that runs the program's code is not stalled, so the wait starts afresh.
                    if (sleeper != null) {
                        sleeper.leave();
                        sleeper = null;
                    }
                    sideWork.run();
                    start = System.nanoTime();
                    lastActivity = start;
                    continue;
                }
                long waited = now - start;
                long idle = now - lastActivity;
                if (interruptible && thread.isInterrupted()) {
                    throw new WaitInterruptedException(
                            "PE " + health.myPe() + " was interrupted while it waited for " + wait.describe());
                }
                if (waited >= timeoutNanos) {
                    return false;
                }
                boolean mayYield = idle < YIELD_NANOS && oversubscription.allowsYielding(now);
                if (idle < spinNanos && oversubscription.allowsSpinning()) {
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
            oversubscription.yielded(before, System.nanoTime());
        }
    }

    private void sleep(Wait wait, Thread thread, long idle, long timeLeft) {
        if (beforeSleep.getAsBoolean()) {
            return;
        }
        Bell bell = wait.bell();
        long nanos = Math.clamp(idle / OVERSLEEP_DIVISOR, SHORTEST_SLEEP_NANOS, longestSleepNanos);
        if (bell != null && !thread.isVirtual()) {
            bell.sleepUnless(wait::isOver, Math.max(nanos, SHORTEST_BELL_SLEEP_NANOS));
        } else {
            LockSupport.parkNanos(Math.min(nanos, timeLeft));
        }
    }

    /** Runs every poller once, and says whether any had work. */
    public boolean progress(WaitCause cause) {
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
