package io.jshmem.check;

import io.jshmem.Shmem;
import io.jshmem.os.HostName;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Ends the job when a step stalls. It needs no transport: each PE that is stuck in an operation speaks for itself. */
final class Watchdog implements AutoCloseable {
    private static final int NOBODY = -1;
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);

    /** PE 0 lets the others speak first. They end the job themselves if it does not. */
    private static final Duration FIRST_PES_DELAY = Duration.ofSeconds(1);

    private static final Duration OTHERS_DELAY = Duration.ofSeconds(10);

    private final Shmem shmem;
    private final Duration limit;
    private volatile Step step = new Step("start-up", List.of(), System.nanoTime());
    private volatile int target = NOBODY;
    private volatile boolean closed;

    private record Step(String name, List<String> unsaid, long start) {}

    Watchdog(Shmem shmem, Duration limit) {
        this.shmem = shmem;
        this.limit = limit;
        Thread.ofPlatform().daemon().name("jshmem-check-watchdog").start(this::watch);
    }

    Duration limit() {
        return limit;
    }

    /** Starts the clock afresh. If the step stalls, PE 0 first prints {@code unsaid}. */
    void begin(String name, List<String> unsaid) {
        step = new Step(name, unsaid, System.nanoTime());
    }

    String step() {
        return step.name();
    }

    /** Runs operations on another PE's memory, so that a stall names that PE. */
    void accessing(int pe, Runnable operations) {
        target = pe;
        operations.run();
        target = NOBODY;
    }

    private void watch() {
        Step reported = null;
        Duration last = limit.plus(shmem.myPe() == 0 ? FIRST_PES_DELAY : OTHERS_DELAY);
        while (!closed) {
            Step current = step;
            Duration spent = Duration.ofNanos(System.nanoTime() - current.start());
            int pe = target;
            if (spent.compareTo(limit) > 0 && pe != NOBODY && !current.equals(reported)) {
                reported = current;
                System.out.println("          " + HostName.get() + " (PE " + shmem.myPe()
                        + ") is stuck in an operation on PE " + pe);
            }
            if (spent.compareTo(last) > 0) {
                giveUp(current);
                return;
            }
            LockSupport.parkNanos(LOOK_EVERY.toNanos());
        }
    }

    private void giveUp(Step stalled) {
        if (shmem.myPe() == 0) {
            stalled.unsaid().forEach(System.out::println);
        }
        System.out.println("  FAILED  " + stalled.name() + ": PE " + shmem.myPe() + " saw it stall for "
                + limit.toMillis() + " ms (--stall-timeout)");
        shmem.globalExit(1);
    }

    @Override
    public void close() {
        closed = true;
    }
}
