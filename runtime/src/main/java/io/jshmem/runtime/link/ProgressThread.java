package io.jshmem.runtime.link;

import io.jshmem.runtime.progress.Bell;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The daemon that serves the links while the program computes. It never runs the program's code. It sleeps until its bell
 * rings. If it then finds that the program's own threads serve the links, it stands back for a millisecond with the bell
 * off, so that no parcel pays for waking it.
 */
final class ProgressThread {
    /** Also the longest that a request waits when the program goes from waiting to computing. */
    private static final long STAND_BACK_NANOS = 1_000_000;

    private static final long SHORTEST_SLEEP_NANOS = 100_000;

    /** Nothing rings for a ring that is not mapped, or when a link has room again. */
    private static final long LONGEST_POLLING_SLEEP_NANOS = 50_000_000;

    /** Where the bell rings for all work. A rare look runs in the interpreter, and costs an idle PE up to 400 us. */
    private static final long BELL_SLEEP_NANOS = 500_000_000;

    private final Links links;
    private final Bell bell;
    private final Thread thread;
    private volatile boolean called;
    private volatile boolean stopped;

    /** Whether a thread of the program has served the links since this one last looked. Only a hint. */
    private boolean relieved;

    ProgressThread(Links links, Bell bell) {
        this.links = links;
        this.bell = bell;
        thread = Thread.ofPlatform()
                .daemon()
                .name("jshmem-links-" + links.health.myPe())
                .inheritInheritableThreadLocals(false)
                .unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    void relieve() {
        relieved = true;
    }

    /** Wakes it, unless it is standing back. */
    void call() {
        called = true;
        if (!stopped) {
            bell.ring();
        }
    }

    /** Wakes it in any case. */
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
            BooleanSupplier needed = () -> called || stopped || links.hasWork();
            long lastTraffic = System.nanoTime();
            while (!stopped) {
                boolean traffic = called;
                called = false;
                boolean worked = links.serveInThread();
                long now = System.nanoTime();
                long untilChore = runChores(now);
                traffic |= worked;
                lastTraffic = traffic ? now : lastTraffic;
                boolean standsBack = relieved ? traffic || links.hasWork() : !worked && links.hasWork();
                relieved = false;
                if (standsBack) {
                    LockSupport.parkNanos(Math.min(STAND_BACK_NANOS, untilChore));
                } else if (!worked) {
                    long nanos = links.needsPolling()
                            ? Math.clamp((now - lastTraffic) / 4, SHORTEST_SLEEP_NANOS, LONGEST_POLLING_SLEEP_NANOS)
                            : BELL_SLEEP_NANOS;
                    bell.sleepUnless(needed, Math.min(nanos, untilChore));
                }
            }
        } catch (RuntimeException | Error e) {
            links.health.broke(e);
        }
    }

    private long runChores(long now) {
        long until = Links.Chore.NEVER;
        for (int i = 0; i < links.chores.size(); i++) {
            until = Math.min(until, links.chores.get(i).run(now));
        }
        return until;
    }
}
