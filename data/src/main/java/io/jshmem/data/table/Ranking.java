package io.jshmem.data.table;

import io.jshmem.Codec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Finds the first {@code n} entries in a user's order. Ties go by the keys' bytes. */
public final class Ranking<K, V> {
    private final Codec<K> keys;
    private final Codec<V> values;
    private final int n;
    private final Comparator<Candidate> order;

    public Ranking(Codec<K> keys, Codec<V> values, int n, Comparator<? super Map.Entry<K, V>> order) {
        this.keys = keys;
        this.values = values;
        this.n = n;
        this.order = (a, b) -> {
            int byUser = order.compare(a, b);
            return byUser != 0 ? byUser : Entries.compareKeys(a.bytes, a.at, b.bytes, b.at);
        };
    }

    /** A table's first entries, in order. */
    public byte[] firstOf(EntryTable table) {
        PriorityQueue<Candidate> lastOnTop = new PriorityQueue<>(order.reversed());
        for (int address = table.first(); n > 0 && address != EntryTable.NONE; address = table.next(address)) {
            offer(lastOnTop, new Candidate(table.page(address), EntryTable.offset(address)));
        }
        return pack(new ArrayList<>(lastOnTop));
    }

    /** The first entries of two members' results, in order. */
    public byte[] firstOf(byte[] some, byte[] others) {
        List<Candidate> both = unpack(some);
        both.addAll(unpack(others));
        return pack(both);
    }

    public List<Map.Entry<K, V>> decode(byte[] entries) {
        return unpack(entries).stream().map(Candidate::decoded).toList();
    }

    private void offer(PriorityQueue<Candidate> lastOnTop, Candidate candidate) {
        if (lastOnTop.size() < n) {
            lastOnTop.add(candidate);
        } else if (order.compare(candidate, lastOnTop.element()) < 0) {
            lastOnTop.remove();
            lastOnTop.add(candidate);
        }
    }

    private byte[] pack(List<Candidate> candidates) {
        candidates.sort(order);
        EntryTable first = new EntryTable();
        for (Candidate candidate : candidates.subList(0, Math.min(n, candidates.size()))) {
            first.addIfAbsent(candidate.bytes, candidate.at);
        }
        return first.toBytes();
    }

    private List<Candidate> unpack(byte[] entries) {
        List<Candidate> candidates = new ArrayList<>();
        for (int at = 0; at < entries.length; at += Entries.size(entries, at)) {
            candidates.add(new Candidate(entries, at));
        }
        return candidates;
    }

    /** Decodes only the half that the order looks at. */
    private final class Candidate implements Map.Entry<K, V> {
        final byte[] bytes;
        final int at;
        private @Nullable K key;
        private @Nullable V value;

        Candidate(byte[] bytes, int at) {
            this.bytes = bytes;
            this.at = at;
        }

        Map.Entry<K, V> decoded() {
            return Map.entry(getKey(), getValue());
        }

        @Override
        public K getKey() {
            if (key == null) {
                key = Entries.key(bytes, at, keys);
            }
            return key;
        }

        @Override
        public V getValue() {
            if (value == null) {
                value = Entries.value(bytes, at, values);
            }
            return value;
        }

        @Override
        public V setValue(V value) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return decoded().equals(other);
        }

        @Override
        public int hashCode() {
            return decoded().hashCode();
        }

        @Override
        public String toString() {
            return decoded().toString();
        }
    }
}
