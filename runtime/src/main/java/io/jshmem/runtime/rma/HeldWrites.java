package io.jshmem.runtime.rma;

import io.jshmem.spi.spml.Channel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The writes that the order check has not yet let through. Between two fences, the later writes to a PE are delivered
 * first, and the earlier ones only after the peer has had time to look. Atomics keep their order among themselves.
 */
final class HeldWrites {
    private static final int MOST_WRITES = 1 << 14;
    private static final long MOST_BYTES = 16 << 20;

    /** {@code epoch} counts the fences before it. */
    private record Write(int pe, long epoch, boolean atomic, Runnable delivery) {}

    private final Channel channel;
    private final DelayBudget delays;
    private final ReentrantLock delivering = new ReentrantLock();
    private List<Write> held = new ArrayList<>();
    private long heldBytes;
    private long dueAt;
    private long epoch;
    private boolean fetchMustWait;
    private boolean courierRuns;
    private volatile boolean closed;
    private @Nullable RuntimeException failure;

    HeldWrites(Channel channel, DelayBudget delays) {
        this.channel = channel;
        this.delays = delays;
    }

    /** Whether a write is small enough to keep a copy of. */
    static boolean canHold(long bytes) {
        return bytes <= MOST_BYTES;
    }

    void add(int pe, boolean atomic, long bytes, Runnable delivery) {
        boolean full;
        synchronized (this) {
            if (held.isEmpty()) {
                dueAt = System.nanoTime() + delays.nextHoldNanos();
            }
            held.add(new Write(pe, epoch, atomic, delivery));
            heldBytes += bytes;
            fetchMustWait |= atomic;
            full = held.size() >= MOST_WRITES || heldBytes >= MOST_BYTES;
            if (!courierRuns) {
                courierRuns = true;
                Thread.ofVirtual().name("jshmem order check").start(this::deliverUnasked);
            }
        }
        if (full) {
            deliver();
        }
    }

    synchronized void fence() {
        epoch++;
        fetchMustWait = true;
    }

    /** Delivers what an operation that takes effect at once must not overtake. */
    void beforeImmediate() {
        boolean mustWait;
        synchronized (this) {
            mustWait = fetchMustWait;
        }
        if (mustWait) {
            deliver();
        }
    }

    /** Delivers and completes all that is held, in its own time. */
    void deliver() {
        delivering.lock();
        try {
            pause(timeLeft());
            List<Write> batch = take();
            for (int from = 0, to = 0; from < batch.size(); from = to) {
                while (to < batch.size()
                        && batch.get(to).epoch() == batch.get(from).epoch()) {
                    to++;
                }
                deliverEpoch(batch.subList(from, to));
            }
            // A write too large to hold has gone ahead, and a fence may have followed it.
            channel.quiet();
            synchronized (this) {
                fetchMustWait &= !held.isEmpty();
            }
        } finally {
            delivering.unlock();
        }
    }

    void close() {
        closed = true;
    }

    private synchronized long timeLeft() {
        return held.isEmpty() ? 0 : dueAt - System.nanoTime();
    }

    private synchronized List<Write> take() {
        RuntimeException earlier = failure;
        if (earlier != null) {
            failure = null;
            throw earlier;
        }
        List<Write> batch = held;
        held = new ArrayList<>();
        heldBytes = 0;
        return batch;
    }

    private void deliverEpoch(List<Write> writes) {
        Map<Integer, Integer> toOvertake = new HashMap<>();
        writes.forEach(write -> toOvertake.merge(write.pe(), 1, Integer::sum));
        toOvertake.replaceAll((_, count) -> count == 1 ? 0 : delays.overtakenAmong(count));
        boolean[] late = new boolean[writes.size()];
        int lastEarlyAtomic = -1;
        for (int i = 0; i < late.length; i++) {
            late[i] = toOvertake.merge(writes.get(i).pe(), -1, Integer::sum) >= 0;
            lastEarlyAtomic = !late[i] && writes.get(i).atomic() ? i : lastEarlyAtomic;
        }
        List<Write> overtaken = new ArrayList<>();
        channel.quiet();
        for (int i = 0; i < late.length; i++) {
            Write write = writes.get(i);
            if (late[i] && !(write.atomic() && i < lastEarlyAtomic)) {
                overtaken.add(write);
            } else if (!closed) {
                write.delivery().run();
            }
        }
        if (!overtaken.isEmpty()) {
            channel.quiet();
            pause(delays.nextHoldNanos());
            overtaken.stream()
                    .filter(_ -> !closed)
                    .forEach(write -> write.delivery().run());
        }
    }

    /** Writes must arrive in time even if the program never calls quiet. */
    private void deliverUnasked() {
        while (true) {
            synchronized (this) {
                if (held.isEmpty() || closed || failure != null) {
                    courierRuns = false;
                    return;
                }
            }
            try {
                deliver();
            } catch (RuntimeException e) {
                synchronized (this) {
                    failure = e;
                }
            }
        }
    }

    private static void pause(long nanos) {
        if (nanos > 0) {
            LockSupport.parkNanos(nanos);
        }
    }
}
