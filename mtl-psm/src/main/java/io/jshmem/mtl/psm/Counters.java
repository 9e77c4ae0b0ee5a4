package io.jshmem.mtl.psm;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLongArray;

/** A PE's running totals. Only the holder of the shared endpoint's lock adds; anyone may read. */
@SuppressWarnings("EnumOrdinal") // An EnumMap would box on every message.
final class Counters {
    enum Name {
        /** Bytes that this PE's operations moved, either way. */
        BYTES,
        /** The part of those that went through matched queues. */
        LONG_BYTES,
        /** Requests sent. */
        MESSAGES,
        /** This PE's operations that have completed; an atomic that fetches is a read. */
        READS,
        WRITES,
        /** Those of them that had an entry in a completion queue. */
        COMPLETIONS,
        /** Operations applied to this PE's memory. */
        REMOTE_READS,
        REMOTE_WRITES,
        /** Those of them that came with immediate data. */
        SIGNALS,
        /** Requests that this PE has refused. */
        REFUSALS
    }

    private final AtomicLongArray totals = new AtomicLongArray(Name.values().length);

    void add(Name name, long amount) {
        totals.setOpaque(name.ordinal(), totals.getPlain(name.ordinal()) + amount);
    }

    Map<String, Long> snapshot() {
        Map<String, Long> named = new TreeMap<>();
        for (Name name : Name.values()) {
            named.put(name.name().toLowerCase(Locale.ROOT).replace('_', '-'), totals.get(name.ordinal()));
        }
        return named;
    }
}
