package io.jshmem.launcher.job;

import java.time.Duration;
import java.util.PriorityQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs all that changes a job's state on one thread, so that nothing else needs a lock. */
final class EventLoop {
    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
    private final PriorityQueue<Timer> timers = new PriorityQueue<>();
    private final long start = System.nanoTime();

    private record Timer(long due, Runnable action) implements Comparable<Timer> {
        @Override
        public int compareTo(Timer other) {
            return Long.compare(due, other.due);
        }
    }

    /** For any thread. */
    void post(Runnable event) {
        events.add(event);
    }

    /** For the loop's thread. */
    void after(Duration delay, Runnable action) {
        long nanos = Math.min(TimeUnit.NANOSECONDS.convert(delay), Long.MAX_VALUE / 2);
        timers.add(new Timer(now() + nanos, action));
    }

    void runUntil(BooleanSupplier done) throws InterruptedException {
        while (!done.getAsBoolean()) {
            Timer next = timers.peek();
            Runnable event = next == null ? events.take() : events.poll(next.due - now(), TimeUnit.NANOSECONDS);
            (event != null ? event : timers.remove().action).run();
        }
    }

    private long now() {
        return System.nanoTime() - start;
    }
}
