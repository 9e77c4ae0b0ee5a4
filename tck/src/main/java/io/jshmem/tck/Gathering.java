package io.jshmem.tck;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the PEs of one job share beside the component: a way to exchange values, and the first failure. */
final class Gathering {
    private final int size;
    private final long jobId = ThreadLocalRandom.current().nextLong();
    private final Map<Integer, Round> rounds = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable AssertionError> failure = new AtomicReference<>();

    private final ThreadGroup threads = new ThreadGroup("job");
    private final Set<Thread> ownThreads = ConcurrentHashMap.newKeySet();
    private final AtomicLong wakes = new AtomicLong();
    private volatile boolean spoiled;

    private static final class Round {
        final Object[] values;
        final AtomicInteger arrived = new AtomicInteger();
        final AtomicInteger left = new AtomicInteger();

        Round(int size) {
            values = new Object[size];
        }
    }

    Gathering(int size) {
        this.size = size;
    }

    long jobId() {
        return jobId;
    }

    /** Gives every PE the values of all, once each has come to the round with this number. */
    @SuppressWarnings("unchecked") // all PEs run the same code, so the values of a round have one type
    <T> List<T> gather(int number, int pe, T value, Consumer<BooleanSupplier> wait) {
        Round round = rounds.computeIfAbsent(number, _ -> new Round(size));
        round.values[pe] = value;
        round.arrived.incrementAndGet();
        wait.accept(() -> round.arrived.get() == size);
        if (round.left.incrementAndGet() == size) {
            rounds.remove(number);
        }
        return (List<T>) List.of(round.values);
    }

    /** A thread of the kit's, not yet started. Those that a component starts from it join its group. */
    Thread newThread(String name, Runnable work) {
        Thread thread = Thread.ofPlatform().group(threads).name(name).daemon().unstarted(work);
        ownThreads.add(thread);
        return thread;
    }

    boolean componentHasThread() {
        Thread[] alive = new Thread[2 * threads.activeCount()];
        return Arrays.stream(alive, 0, threads.enumerate(alive)).anyMatch(thread -> !ownThreads.contains(thread));
    }

    void countWake() {
        wakes.incrementAndGet();
    }

    /** How often the component has called {@code wake}, on any PE. */
    long wakes() {
        return wakes.get();
    }

    /** From now on the component may lose peers, and the job serves no further rule. */
    void spoil() {
        spoiled = true;
    }

    boolean isSpoiled() {
        return spoiled;
    }

    void fail(AssertionError cause) {
        failure.compareAndSet(null, cause);
    }

    @Nullable
    AssertionError failure() {
        return failure.get();
    }
}
