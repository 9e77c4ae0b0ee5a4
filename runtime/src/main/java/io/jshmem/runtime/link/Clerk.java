package io.jshmem.runtime.link;

import io.jshmem.runtime.progress.Bell;
import io.jshmem.runtime.progress.Health;
import java.util.concurrent.locks.LockSupport;

/**
 * The daemon that serves the links while the program computes. It never runs the program's code. While the program's own
 * threads serve them it only naps, so that no parcel pays for waking it; otherwise it sleeps until its bell rings.
 */
final class Clerk {
    /** Also the longest that a request waits when the program goes from waiting to computing. */
    private static final long NAP_NANOS = 1_000_000;

    private static final long SHORTEST_SLEEP_NANOS = 100_000;

    /** Nothing rings for a shelf that is not mapped, or when a messenger has room again. */
    private static final long LONGEST_SLEEP_NANOS = 50_000_000;

    /** Where the bell rings for all work. A rare look runs in the interpreter, and costs an idle PE up to 400 us. */
    private static final long BELL_SLEEP_NANOS = 500_000_000;

    private final Links links;
    private final Bell bell;
    private final Health health;
    private final Links.Chore chore;
    private final Thread thread;
    private volatile boolean called;
    private volatile boolean stopped;

    /** Whether a thread of the program has served the links since the clerk last looked. Only a hint. */
    private boolean relieved;

    Clerk(Links links, Bell bell, Health health, Links.Chore chore) {
        this.chore = chore;
        this.links = links;
        this.bell = bell;
        this.health = health;
        thread = Thread.ofPlatform()
                .daemon()
                .name("jshmem-clerk-" + health.myPe())
                .inheritInheritableThreadLocals(false)
                .unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    void relieve() {
        relieved = true;
    }

    /** Ends a sleep, but not a nap. */
    void call() {
        called = true;
        if (!stopped) {
            bell.ring();
        }
    }

    /** Ends a nap too. */
    void hurry() {
        call();
        LockSupport.unpark(thread);
    }

    /** Keeps the caller's interrupt status. */
    void stop() {
        stopped = true;
        bell.ring();
        LockSupport.unpark(thread);
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            long lastTraffic = System.nanoTime();
            long handled = 0;
            while (!stopped) {
                called = false;
                boolean worked = links.serveForClerk();
                long now = System.nanoTime();
                long untilChore = chore.run(now);
                boolean traffic = worked || handled != links.handled();
                handled = links.handled();
                lastTraffic = traffic ? now : lastTraffic;
                if (relieved ? traffic || links.hasArrivals() : !worked && links.hasArrivals()) {
                    relieved = false;
                    LockSupport.parkNanos(Math.min(NAP_NANOS, untilChore));
                } else if (!worked) {
                    relieved = false;
                    long nanos = links.needsPolling()
                            ? Math.clamp((now - lastTraffic) / 4, SHORTEST_SLEEP_NANOS, LONGEST_SLEEP_NANOS)
                            : BELL_SLEEP_NANOS;
                    bell.sleepUnless(() -> called || stopped || links.hasArrivals(), Math.min(nanos, untilChore));
                }
            }
        } catch (RuntimeException | Error e) {
            health.broke(e);
        }
    }
}
