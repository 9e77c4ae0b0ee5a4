package io.jshmem.tck;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the PEs of one job share beside the component: a way to exchange values, and the first failure. */
final class Meeting {
    private final int size;
    private final long jobId = ThreadLocalRandom.current().nextLong();
    private final Map<Integer, Round> rounds = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable AssertionError> failure = new AtomicReference<>();

    private static final class Round {
        final Object[] values;
        final AtomicInteger arrived = new AtomicInteger();
        final AtomicInteger left = new AtomicInteger();

        Round(int size) {
            values = new Object[size];
        }
    }

    Meeting(int size) {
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

    void fail(AssertionError cause) {
        failure.compareAndSet(null, cause);
    }

    @Nullable
    AssertionError failure() {
        return failure.get();
    }
}
