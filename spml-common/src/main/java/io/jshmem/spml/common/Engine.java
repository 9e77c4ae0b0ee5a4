package io.jshmem.spml.common;

import io.jshmem.os.Unchecked;
import io.jshmem.os.WakeableWait;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.Messenger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a PE's {@link Driver}: the lock under which it is called, its connections to the peers, and their progress. */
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
    private final AtomicReferenceArray<@Nullable Connection> connections;
    private final List<Connection> busy = new ArrayList<>();
    private final Staging staging = new Staging(this);
    private final RequestServer<ServedRegion> server = new RequestServer<>();
    private final ProgressThread thread;
    private @Nullable WakeableWait eventWait;
    private @Nullable Driver driver;
    private volatile @Nullable PeerAddresses addresses;
    private volatile Messenger.Receiver parcelReceiver = (_, _, _) -> {};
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
        connections = new AtomicReferenceArray<>(job.nPes());
        thread = new ProgressThread("jshmem-" + component + "-" + job.myPe(), new Serving(), LONGEST_SLEEP_NANOS);
    }

    void start(Driver newDriver) {
        driver = newDriver;
        try {
            eventWait = new WakeableWait();
        } catch (IllegalStateException e) {
            newDriver.stop();
            throw e;
        }
        thread.start();
    }

    String name() {
        return name;
    }

    Driver driver() {
        return Objects.requireNonNull(driver);
    }

    RequestServer<ServedRegion> server() {
        return server;
    }

    private WakeableWait eventWait() {
        return Objects.requireNonNull(eventWait);
    }

    Staging staging() {
        return staging;
    }

    void learn(PeerAddresses peers) {
        addresses = peers;
    }

    void deliverParcelsTo(Messenger.Receiver receiver) {
        parcelReceiver = receiver;
    }

    /** Hands over a parcel that has arrived. It never throws, so an upcall may call it. */
    public void parcelArrived(long address, long length) {
        try {
            parcelReceiver.arrived(Unchecked.MEMORY, address, (int) length);
        } catch (RuntimeException | Error e) {
            trouble = e;
        }
    }

    /**
     * Applies a {@link RequestMessage}, and returns the reply that the driver must send and release, if there is one. It
     * never throws, so an upcall may call it. A PE checks its requests before it sends them, so a refusal here means that
     * something else has got onto the network, and ends the job.
     */
    public @Nullable Transfer requestArrived(long header, long data, long dataBytes) {
        try {
            return RequestMessage.serve(this, header, data, dataBytes);
        } catch (RuntimeException | Error e) {
            trouble = e;
            return null;
        }
    }

    /** A {@link Transfer.Kind#PARCEL} for the driver's own use, such as a reply. The caller holds the lock. */
    public Transfer newMessage(long bytes) {
        return new Transfer(Transfer.Kind.PARCEL, staging.takeForMessage(bytes), bytes);
    }

    /** The caller holds the lock, and may be an upcall. {@code cause} is in the library's words. */
    public void peerLost(int pe, String cause) {
        Connection connection = connections.get(pe);
        if (connection != null) {
            connection.lose();
        }
        if (loss == null) {
            loss = new Loss(pe, name + " lost the connection to it (" + cause + ")", System.nanoTime());
        }
    }

    /** Connects at first use. It may wait, so hold no lock. */
    Connection connectionTo(int pe) {
        Connection known = connections.get(pe);
        return known != null ? known : connect(pe);
    }

    private Connection connect(int pe) {
        byte[] address = Objects.requireNonNull(addresses, "not connected").of(pe);
        SetupException unreachable;
        enter();
        try {
            Connection connection = connections.get(pe);
            if (connection == null) {
                connection = new Connection(this, driver().connect(pe, address), pe);
                connections.set(pe, connection);
                if (loss != null && loss.pe() == pe) {
                    connection.lose();
                }
            }
            return connection;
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
    void startedInBackground() {
        if (++startsSincePoll >= STARTS_PER_POLL) {
            thread.callerPolls();
            if (poll()) {
                waiter.wake();
            }
        }
        // The library must be driven and armed anew for work that it has taken on since it was armed.
        if (!busy.isEmpty()) {
            wakeProgressThread();
        }
    }

    /** The connection, which was idle, has transfers under way. The caller holds the lock. */
    void watch(Connection connection) {
        busy.add(connection);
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
                wakeProgressThread();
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
    public void wakeProgressThread() {
        if (armed) {
            armed = false;
            eventWait().wake();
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
            wakeProgressThread();
        } finally {
            lock.unlock();
        }
        thread.join(Duration.ofDays(1));
        lock.lock();
        try {
            armed = false;
            eventWait().close();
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
            eventCame = eventWait().await(driver().descriptor(), millis);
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
