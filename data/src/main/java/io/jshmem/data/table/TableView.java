package io.jshmem.data.table;

import io.jshmem.Codec;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A table as a read-only map, in which keys are equal when their bytes are. It decodes what is asked for. */
public final class TableView<K, V> extends AbstractMap<K, V> {
    private final EntryTable table;
    private final Codec<K> keys;
    private final Codec<V> values;
    private final LongSupplier version;
    private final Runnable check;

    private TableView(EntryTable table, Codec<K> keys, Codec<V> values, LongSupplier version, Runnable check) {
        this.table = table;
        this.keys = keys;
        this.values = values;
        this.version = version;
        this.check = check;
    }

    /** Iterators fail once the version changes. The check runs before every other access, and may refuse it. */
    public static <K, V> Map<K, V> of(
            EntryTable table, Codec<K> keys, Codec<V> values, LongSupplier version, Runnable check) {
        return Collections.unmodifiableMap(new TableView<>(table, keys, values, version, check));
    }

    @Override
    public int size() {
        check.run();
        return table.size();
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return addressOf(key) != EntryTable.NONE;
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        int address = addressOf(key);
        return address == EntryTable.NONE
                ? null
                : Entries.value(table.page(address), EntryTable.offset(address), values);
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return TableView.this.size();
            }

            @Override
            public Iterator<Entry<K, V>> iterator() {
                check.run();
                return new Walk();
            }
        };
    }

    @SuppressWarnings("unchecked")
    private int addressOf(@Nullable Object key) {
        check.run();
        try {
            return key == null ? EntryTable.NONE : table.addressOf(Entries.ofKey(keys, (K) key), 0);
        } catch (IllegalArgumentException | ClassCastException _) {
            // What the keys' codec cannot encode was never put.
            return EntryTable.NONE;
        }
    }

    private final class Walk implements Iterator<Entry<K, V>> {
        private final long versionAtStart = version.getAsLong();
        private int address = table.first();

        /** After a change it says yes, so that a loop fails even if it was at the last entry. */
        @Override
        public boolean hasNext() {
            return address != EntryTable.NONE || version.getAsLong() != versionAtStart;
        }

        @Override
        public Entry<K, V> next() {
            if (version.getAsLong() != versionAtStart) {
                throw new ConcurrentModificationException(
                        "the DistributedMap changed while its local() was iterated. Put into another map.");
            }
            if (address == EntryTable.NONE) {
                throw new NoSuchElementException();
            }
            byte[] page = table.page(address);
            int at = EntryTable.offset(address);
            address = table.next(address);
            return Map.entry(Entries.key(page, at, keys), Entries.value(page, at, values));
        }
    }
}
