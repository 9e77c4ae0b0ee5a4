package io.jshmem.runtime.profile;

import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** The time that a PE spends in small gets and fetching atomics across a network, each of which waits for its answer. */
public final class RoundTrips {
    /** Finding the source line costs about as much as a round trip, so only one call in this many does it. */
    private static final int SAMPLE_EVERY = 64;

    private final LongAdder nanos = new LongAdder();
    private final AtomicLong calls = new AtomicLong();
    private final Map<String, Long> samples = new ConcurrentHashMap<>();

    /** {@code nbiForm} names what the calling line could use instead. */
    public void add(long took, String nbiForm) {
        nanos.add(took);
        if (calls.getAndIncrement() % SAMPLE_EVERY == 0) {
            samples.merge(CallSite.of(Thread.currentThread()) + ". Use " + nbiForm, 1L, Long::sum);
        }
    }

    /** What to tell the user, or nothing if under half of the PE's time went here. */
    String advice(int pe, long wallNanos) {
        if (2 * nanos.sum() <= wallNanos) {
            return "";
        }
        String commonest = Collections.max(samples.entrySet(), Map.Entry.comparingByValue())
                .getKey();
        return "PE " + pe + " spent " + Math.min(100, 100 * nanos.sum() / wallNanos) + "% of its time in " + calls.get()
                + " small gets and fetches that each waited for the network, most of them" + commonest
                + " there, and one quiet() after many: they then travel in batches.";
    }
}
