package io.jshmem.spml.common;

import io.jshmem.os.Poll;
import io.jshmem.os.Unchecked;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a PE's {@link Driver}: the lock under which it is called, its lines to the peers, and their progress. */
public final class Engine {
    /**
     * A broken connection is reported this late, so that the launcher's word comes first. That names the real cause,
     * whereas the peer may only be following another out, or leaving at the job's end.
     */
    private static final long REPORT_DELAY_NANOS = 250_000_000;

    /** A thread that only sends must still take in acknowledgements, or they pile up at the target. */
    private static final int STARTS_PER_POLL = 16;

    /** Where the library has no events. An idle PE is to use under 2% of a core. */
    private static final long LONGEST_SLEEP_NANOS = 2_000_000;

    private final String name;
    private final Waiter waiter;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicReferenceArray<@Nullable Line> lines;
    private final List<Line> busy = new ArrayList<>();
    private final Staging staging = new Staging(this);
    private final ProgressThread thread;
    private @Nullable Driver driver;
    private volatile @Nullable PeerAddresses addresses;
    private volatile Consumer<MemorySegment> parcelReceiver = _ -> {};
    private volatile @Nullable Throwable trouble;
    private volatile boolean stopped;

    /** Whether the progress thread sleeps on the descriptor, or is about to. Set under the lock. */
    private volatile boolean armed;

    private int startsSincePoll;
    private @Nullable Loss loss;
    private boolean lossReported;

    private record Loss(int pe, String reason, long at) {}

    /**
     * @param component names the progress thread
     * @param name of the library, for messages
     */
    public Engine(String component, String name, Job job, Waiter waiter) {
        this.name = name;
        this.waiter = waiter;
        lines = new AtomicReferenceArray<>(job.nPes());
        thread = new ProgressThread("jshmem-" + component + "-" + job.myPe(), new Serving(), LONGEST_SLEEP_NANOS);
    }

    void start(Driver newDriver) {
        driver = newDriver;
        thread.start();
    }

    String name() {
        return name;
    }

    Driver driver() {
        return Objects.requireNonNull(driver);
    }

    Staging staging() {
        return staging;
    }

    void learn(PeerAddresses peers) {
        addresses = peers;
    }

    void deliverParcelsTo(Consumer<MemorySegment> receiver) {
        parcelReceiver = receiver;
    }

    /** Hands over a parcel that has arrived. It never throws, so an upcall may call it. */
    public void parcelArrived(long address, long length) {
        try {
            parcelReceiver.accept(Unchecked.MEMORY.asSlice(address, length));
        } catch (RuntimeException | Error e) {
            trouble = e;
        }
    }

    /** A {@link Transfer.Kind#PARCEL} for the driver's own use, such as a reply. The caller holds the lock. */
    public Transfer newMessage(long bytes) {
        return new Transfer(Transfer.Kind.PARCEL, staging.takeForMessage(bytes), bytes);
    }

    /** The caller holds the lock, and may be an upcall. {@code cause} is in the library's words. */
    public void peerLost(int pe, String cause) {
        Line line = lines.get(pe);
        if (line != null) {
            line.lose();
        }
        if (loss == null) {
            loss = new Loss(pe, name + " lost the connection to it (" + cause + ")", System.nanoTime());
        }
    }

    /** Connects at first use. It may wait, so hold no lock. */
    Line lineTo(int pe) {
        Line known = lines.get(pe);
        return known != null ? known : connect(pe);
    }

    private Line connect(int pe) {
        byte[] address = Objects.requireNonNull(addresses, "not connected").of(pe);
        SetupException unreachable;
        enter();
        try {
            Line line = lines.get(pe);
            if (line == null) {
                line = new Line(this, driver().connect(pe, address), pe);
                lines.set(pe, line);
                if (loss != null && loss.pe() == pe) {
                    line.lose();
                }
            }
            return line;
        } catch (SetupException e) {
            unreachable = e;
        } finally {
            unlock();
        }
        // If the peer has died, the launcher says so meanwhile, and the wait throws.
        long start = System.nanoTime();
        await(() -> System.nanoTime() - start >= REPORT_DELAY_NANOS, "a connection to PE " + pe);
        throw unreachable;
    }

    /** Takes the lock, which a thread may hold several times. */
    public void lock() {
        lock.lock();
    }

    /** Locks in order to call the library, or throws if the engine has stopped. */
    public void enter() {
        lock.lock();
        if (stopped) {
            lock.unlock();
            requireRunning();
        }
    }

    /** Follows {@link #lock} or {@link #enter}. */
    public void unlock() {
        lock.unlock();
    }

    private void requireRunning() {
        if (stopped) {
            throw new ComponentException(name + " has been shut down");
        }
    }

    /** The caller, which holds the lock, has started a transfer that it will not wait for. */
    void leaveUnattended() {
        if (++startsSincePoll >= STARTS_PER_POLL) {
            thread.callerPolls();
            if (poll()) {
                waiter.wake();
            }
        }
        // The library must be driven and armed anew for work that it has taken on since it was armed.
        if (!busy.isEmpty()) {
            rouse();
        }
    }

    /** The line, which was idle, has transfers under way. The caller holds the lock. */
    void watch(Line line) {
        busy.add(line);
    }

    /** One turn for a thread that waits. It gives way to threads that have something to send. */
    boolean progress() {
        Throwable cause = trouble;
        if (cause != null) {
            throw new ComponentException(name + " has stopped working: " + cause, cause);
        }
        thread.callerPolls();
        if (lock.hasQueuedThreads() || !lock.tryLock()) {
            return false;
        }
        try {
            boolean worked = !stopped && poll();
            if (worked) {
                // Otherwise the kernel would wake that thread for each message that we take from under it.
                rouse();
            }
            return worked;
        } finally {
            lock.unlock();
        }
    }

    private boolean poll() {
        startsSincePoll = 0;
        boolean worked = driver().poll();
        for (int i = busy.size() - 1; i >= 0; i--) {
            worked |= busy.get(i).reap();
            if (busy.get(i).isIdle()) {
                busy.set(i, busy.getLast());
                busy.removeLast();
            }
        }
        if (loss != null && !lossReported && System.nanoTime() - loss.at() >= REPORT_DELAY_NANOS) {
            lossReported = true;
            waiter.peerLost(loss.pe(), loss.reason());
        }
        return worked;
    }

    /** Has the progress thread look again, if it waits for an event. The caller holds the lock. */
    public void rouse() {
        if (armed) {
            armed = false;
            driver().signal();
        }
    }

    /** Waits in the PE's wait loop, so hold no lock. */
    void await(BooleanSupplier done, String what) {
        waiter.until(() -> done.getAsBoolean() || stopped, what);
        requireRunning();
    }

    /**
     * Runs a wait that must end before memory or a key is released, and says whether it ended well. If the job has
     * failed instead, this stops the engine, after which the library touches neither.
     */
    boolean drains(Runnable wait) {
        try {
            wait.run();
            return true;
        } catch (RuntimeException _) {
            stop();
            return false;
        }
    }

    boolean isStopped() {
        return stopped;
    }

    /** Ends all communication for good. On return the library touches no memory of ours. */
    synchronized void stop() {
        if (stopped) {
            return;
        }
        lock.lock();
        try {
            stopped = true;
            thread.stop();
            rouse();
        } finally {
            lock.unlock();
        }
        thread.join(Duration.ofDays(1));
        lock.lock();
        try {
            driver().stop();
        } finally {
            lock.unlock();
        }
        waiter.wake();
    }

    private final class Serving implements ProgressTask {
        /** A library may have served a peer's write on an event, and report nothing. */
        private boolean eventCame;

        @Override
        public Outcome turn() {
            Outcome outcome = Outcome.IDLE;
            lock.lock();
            try {
                if (!stopped) {
                    outcome = poll() ? Outcome.BUSY : driver().arm();
                    armed = outcome == Outcome.ARMED;
                }
            } finally {
                lock.unlock();
            }
            if (outcome == Outcome.BUSY || eventCame) {
                eventCame = false;
                waiter.wake();
            }
            return outcome;
        }

        @Override
        public boolean awaitEvent(int millis) {
            eventCame = Poll.awaitReadable(driver().descriptor(), millis);
            armed = false;
            return eventCame;
        }

        @Override
        public void broke(Throwable cause) {
            trouble = cause;
            waiter.wake();
        }
    }
}
