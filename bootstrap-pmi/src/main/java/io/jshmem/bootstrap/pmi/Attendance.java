package io.jshmem.bootstrap.pmi;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds out which PEs a start-up waits for in vain. Each PE signs as it joins, and the missing have not. */
final class Attendance {
    /** No key of the runtime's has an underscore. */
    private static final String KEY = "_joined";

    /** A question about a missing PE may never be answered, so this many are named at most. */
    private static final int ASKERS = 16;

    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** A question that has been open for less when time runs out proves nothing. */
    private static final Duration FAIR_WAIT = Duration.ofSeconds(1);

    private final Launcher launcher;
    private final String key;

    Attendance(Launcher launcher, String keyPrefix) {
        this.launcher = launcher;
        this.key = keyPrefix.concat(KEY);
    }

    void sign() {
        if (launcher.showsValuesEarly()) {
            launcher.put(key, new byte[0]);
        }
    }

    /** A sentence that starts with a space, or nothing if the launcher cannot tell. */
    String describeMissing() {
        if (!launcher.showsValuesEarly()) {
            return "";
        }
        long lastQuestion = System.nanoTime() + PATIENCE.minus(FAIR_WAIT).toNanos();
        AtomicInteger next = new AtomicInteger();
        Set<Integer> unsigned = ConcurrentHashMap.newKeySet();
        Runnable ask = () -> {
            while (System.nanoTime() - lastQuestion < 0 && next.get() < launcher.size()) {
                int pe = next.getAndIncrement();
                if (pe < launcher.size()
                        && unsigned.add(pe)
                        && launcher.get(pe, key).isPresent()) {
                    unsigned.remove(pe);
                }
            }
        };
        Errand.await(
                CompletableFuture.allOf(IntStream.range(0, ASKERS)
                        .mapToObj(_ -> Errand.start("attendance", ask))
                        .toArray(CompletableFuture[]::new)),
                PATIENCE);
        List<Integer> missing = unsigned.stream().sorted().toList();
        if (missing.isEmpty()) {
            return "";
        }
        boolean more = next.get() < launcher.size() || missing.size() > ASKERS;
        return (missing.size() == 1 ? " Missing: PE " : " Missing: PEs ")
                + missing.stream().limit(ASKERS).map(String::valueOf).collect(Collectors.joining(", "))
                + (more ? ", and perhaps others." : ".");
    }
}
