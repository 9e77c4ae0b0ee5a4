package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Waiter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A PE's UCP worker, the lock under which all calls on it are made, and the progress of what is under way. */
final class Worker {
    /**
     * A broken connection is reported this late, so that the launcher's word comes first. That names the real cause,
     * whereas the peer may only be following another out, or leaving at the job's end.
     */
    static final long REPORT_DELAY_NANOS = 250_000_000;

    /** A thread that only sends must still take in acknowledgements, or they pile up at the target. */
    private static final int STARTS_PER_POLL = 16;

    private static final long CLOSE_NANOS = 1_000_000_000;

    private final Ucp ucp;
    private final Waiter waiter;
    private final long handle;
    private final Requests requests;
    private final ProgressThread thread;
    private final ReentrantLock lock = new ReentrantLock();
    private final List<Endpoint> endpoints = new ArrayList<>();
    private final List<Endpoint> busy = new ArrayList<>();

    private final long parcelCallback = Callbacks.onParcel(this::deliver);

    private volatile Consumer<MemorySegment> parcelReceiver = _ -> {};
    private @Nullable Throwable receiverFailure;
    private int startsSincePoll;
    private int lostPe = -1;
    private int lostStatus;
    private long lostAt;
    private boolean lossReported;
    private volatile boolean stopped;

    Worker(UcxContext context, Waiter waiter, int myPe) {
        this.ucp = context.ucp();
        this.waiter = waiter;
        requests = new Requests(ucp);
        try (Arena arena = Arena.ofConfined()) {
            Struct params = new Struct(UcpAbi.WORKER_PARAMS, arena)
                    .set("field_mask", UcpAbi.UCP_WORKER_PARAM_FIELD_THREAD_MODE | UcpAbi.UCP_WORKER_PARAM_FIELD_FLAGS)
                    .set("thread_mode", UcpAbi.UCS_THREAD_MODE_SERIALIZED)
                    .set("flags", UcpAbi.UCP_WORKER_FLAG_IGNORE_REQUEST_LEAK);
            MemorySegment out = arena.allocate(JAVA_LONG);
            ucp.check(ucp.workerCreate.status(context.handle(), params.address(), out.address()), "create a worker");
            handle = out.get(JAVA_LONG, 0);
            try {
                accept(arena, ShortWrite.MESSAGE_ID, Callbacks.SHORT_WRITE);
                accept(arena, UcxMessenger.MESSAGE_ID, parcelCallback);
                ucp.check(ucp.workerGetEfd.status(handle, out.address(), 0), "give a descriptor to sleep on");
            } catch (RuntimeException e) {
                Callbacks.forget(parcelCallback);
                ucp.workerDestroy.call(handle);
                throw e;
            }
            thread = new ProgressThread(this, waiter, out.get(JAVA_INT, 0), myPe);
        }
        thread.start();
    }

    private void accept(Arena arena, int messageId, long callback) {
        Struct params = new Struct(UcpAbi.AM_HANDLER_PARAM, arena)
                .set(
                        "field_mask",
                        UcpAbi.UCP_AM_HANDLER_PARAM_FIELD_ID
                                | UcpAbi.UCP_AM_HANDLER_PARAM_FIELD_FLAGS
                                | UcpAbi.UCP_AM_HANDLER_PARAM_FIELD_CB
                                | UcpAbi.UCP_AM_HANDLER_PARAM_FIELD_ARG)
                .set("id", messageId)
                .set("flags", UcpAbi.UCP_AM_FLAG_WHOLE_MSG)
                .set("cb", Callbacks.ADDRESS)
                .set("arg", callback);
        ucp.check(ucp.amSetHandler.status(handle, params.address(), 0), "accept active messages");
    }

    void deliverParcelsTo(Consumer<MemorySegment> receiver) {
        parcelReceiver = receiver;
    }

    private void deliver(MemorySegment parcel) {
        try {
            parcelReceiver.accept(parcel);
        } catch (RuntimeException | Error e) {
            receiverFailure = e;
        }
    }

    Ucp ucp() {
        return ucp;
    }

    Requests requests() {
        return requests;
    }

    /** What peers pass to {@link Endpoint#connect}. */
    byte[] address() {
        enter();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(JAVA_LONG);
            MemorySegment length = arena.allocate(JAVA_LONG);
            ucp.check(ucp.workerGetAddress.status(handle, address.address(), length.address()), "give its address");
            byte[] copy = Ucp.copy(address.get(JAVA_LONG, 0), length.get(JAVA_LONG, 0));
            ucp.workerReleaseAddress.call(handle, address.get(JAVA_LONG, 0));
            return copy;
        } finally {
            unlock();
        }
    }

    /** Returns UCX's status. The caller holds the lock. */
    int connect(Endpoint endpoint, byte[] address, boolean watchPeer) {
        int status = endpoint.connect(handle, address, watchPeer);
        if (status == UcpAbi.UCS_OK) {
            endpoints.add(endpoint);
        }
        return status;
    }

    void lock() {
        lock.lock();
    }

    /** Locks in order to call UCX. */
    void enter() {
        lock.lock();
        if (stopped) {
            lock.unlock();
            requireRunning();
        }
    }

    void unlock() {
        lock.unlock();
    }

    void requireRunning() {
        if (stopped) {
            throw new ComponentException("UCX has been shut down");
        }
    }

    /** The caller, which holds the lock, has started an operation that it will not wait for. */
    void leaveUnattended() {
        if (++startsSincePoll >= STARTS_PER_POLL) {
            thread.callerPolls();
            var _ = poll();
        }
        // UCX must be driven and armed anew for work that it has taken on since it was armed.
        if (!busy.isEmpty()) {
            rouse();
        }
    }

    /** The endpoint, which was idle, has operations under way. The caller holds the lock. */
    void watch(Endpoint endpoint) {
        busy.add(endpoint);
    }

    /** The caller holds the lock, and may be UCX's callback. */
    void peerLost(int pe, int status) {
        if (lostPe < 0) {
            lostPe = pe;
            lostStatus = status;
            lostAt = System.nanoTime();
        }
    }

    /** One turn for a thread that waits. It gives way to threads that have something to send. */
    boolean progress() {
        thread.callerPolls();
        if (lock.hasQueuedThreads() || !lock.tryLock()) {
            return false;
        }
        try {
            boolean worked = !stopped && poll();
            if (receiverFailure != null) {
                throw new ComponentException("a parcel was lost on arrival: " + receiverFailure, receiverFailure);
            }
            if (worked) {
                // Otherwise the kernel would wake that thread for each message that we take from under it.
                rouse();
            }
            return worked;
        } finally {
            lock.unlock();
        }
    }

    /** Drives UCX once, and says whether anything happened. The caller holds the lock. */
    boolean poll() {
        startsSincePoll = 0;
        boolean worked = (int) ucp.workerProgress.call(handle) != 0;
        for (int i = busy.size() - 1; i >= 0; i--) {
            if (busy.get(i).reap()) {
                busy.set(i, busy.getLast());
                busy.removeLast();
                worked = true;
            }
        }
        if (lostPe >= 0 && !lossReported && System.nanoTime() - lostAt >= REPORT_DELAY_NANOS) {
            lossReported = true;
            waiter.peerLost(lostPe, "UCX lost the connection to it (" + ucp.describe(lostStatus) + ")");
        }
        return worked;
    }

    /** Asks for the next event on the descriptor; false if one is due already. The caller holds the lock. */
    boolean arm() {
        return ucp.workerArm.status(handle) == UcpAbi.UCS_OK;
    }

    /** Has the progress thread look again, if it sleeps. The caller holds the lock. */
    void rouse() {
        if (thread.disarm()) {
            ucp.workerSignal.call(handle);
        }
    }

    boolean isStopped() {
        return stopped;
    }

    /** Waits in the PE's wait loop, so hold no lock. */
    void await(BooleanSupplier done, String what) {
        waiter.until(() -> done.getAsBoolean() || stopped, what);
        requireRunning();
    }

    /**
     * Runs a wait that must end before memory or a key is released, and says whether it ended well. If the job has
     * failed instead, this stops the worker, after which UCX touches neither.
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

    /** Ends all communication for good. On return UCX touches no memory of ours. */
    synchronized void stop() {
        if (stopped) {
            return;
        }
        lock.lock();
        try {
            stopped = true;
            rouse();
        } finally {
            lock.unlock();
        }
        thread.join();
        lock.lock();
        try {
            Callbacks.forget(parcelCallback);
            closeEndpoints();
            ucp.workerDestroy.call(handle);
        } finally {
            lock.unlock();
        }
        waiter.wake();
    }

    private void closeEndpoints() {
        long[] closing = endpoints.stream().mapToLong(Endpoint::abandon).toArray();
        long start = System.nanoTime();
        for (long request : closing) {
            if (request > 0) {
                while (ucp.requestCheckStatus.status(request) == UcpAbi.UCS_INPROGRESS
                        && System.nanoTime() - start < CLOSE_NANOS) {
                    ucp.workerProgress.call(handle);
                }
                ucp.requestFree.call(request);
            }
        }
        endpoints.forEach(Endpoint::destroyAllKeys);
    }
}
