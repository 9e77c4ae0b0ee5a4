package io.jshmem.runtime.progress;

import io.jshmem.runtime.profile.CallSite;
import io.jshmem.runtime.profile.FlightEvents;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The threads of a PE that have waited long enough to sleep: whom to wake, and what a hang report says. */
public final class Sleepers {
    private static final int CROWD = 64;

    /** Several times what it costs to wake one sleeper and have it look. */
    private static final long PAUSE_NANOS_PER_SLEEPER = 20_000;

    private final Set<Sleeper> all = ConcurrentHashMap.newKeySet();
    private final AtomicInteger stalledThreads = new AtomicInteger();
    private final int myPe;
    private volatile long crowdWokenAt = System.nanoTime();
    private volatile Supplier<String> remark = () -> "";
    private final long stallNanos;
    private final Consumer<Optional<String>> stallListener;

    /** {@code stallListener} hears when a thread has waited for {@code stallNanos} (0: never), and when none does. */
    public Sleepers(int myPe, long stallNanos, Consumer<Optional<String>> stallListener) {
        this.myPe = myPe;
        this.stallNanos = stallNanos == 0 ? Long.MAX_VALUE : stallNanos;
        this.stallListener = stallListener;
    }

    /** What the thread that has waited longest waits for, and where. */
    public Optional<String> describe() {
        return all.stream()
                .min(Comparator.comparingLong(sleeper -> sleeper.since))
                .map(Sleeper::describe);
    }

    /** Has every description end with {@code text}, for what holds other PEs up whatever this one waits for. */
    public void remark(Supplier<String> text) {
        remark = text;
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    public void wakeAll() {
        if (!all.isEmpty()) {
            all.forEach(Sleeper::wake);
        }
    }

    /** For news that concerns few. A crowd is not woken for each piece of it, since sleepers look again by themselves. */
    void wakeUnlessCrowded() {
        int sleeping = all.size();
        if (sleeping > CROWD) {
            long now = System.nanoTime();
            if (now - crowdWokenAt < sleeping * PAUSE_NANOS_PER_SLEEPER) {
                return;
            }
            crowdWokenAt = now;
        }
        wakeAll();
    }

    Sleeper add(Wait wait, long since) {
        Sleeper sleeper = new Sleeper(wait, since);
        all.add(sleeper);
        return sleeper;
    }

    final class Sleeper {
        private final Thread thread = Thread.currentThread();
        private final Wait wait;
        private final long since;
        private volatile boolean woken;
        private boolean stalled;

        private Sleeper(Wait wait, long since) {
            this.wait = wait;
            this.since = since;
        }

        boolean wasWoken() {
            if (!woken) {
                return false;
            }
            woken = false;
            return true;
        }

        void reportIfStalled(long waited) {
            if (waited >= stallNanos && !stalled) {
                stalled = true;
                if (stalledThreads.getAndIncrement() == 0) {
                    stallListener.accept(Optional.of(describe()));
                }
            }
        }

        void leave() {
            all.remove(this);
            if (stalled && stalledThreads.decrementAndGet() == 0) {
                stallListener.accept(Optional.empty());
            }
            FlightEvents.waited(myPe, wait.cause(), System.nanoTime() - since);
        }

        private void wake() {
            woken = true;
            LockSupport.unpark(thread);
            Bell bell = wait.bell();
            if (bell != null) {
                bell.ring();
            }
        }

        private String describe() {
            return wait.describe() + CallSite.of(thread) + remark.get();
        }
    }
}
