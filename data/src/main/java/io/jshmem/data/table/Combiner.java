package io.jshmem.data.table;

import io.jshmem.Codec;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Merges entries into one table for each owner. This member's own table is its part of the map; the others gather what
 * it will send.
 *
 * <p>A large table misses the cache twice for each key: at the slot, and at the entry. So entries are merged in groups.
 * Short loops first read the slots and the entries of a whole group, and the processor overlaps those misses.
 */
public final class Combiner<V> {
    private static final int GROUP = 128;
    private static final int SMALL_ENTRY_BYTES = 32;

    private final Codec<V> values;
    private final BinaryOperator<V> merge;
    private final @Nullable LongBinaryOperator numbers;
    private final EntryTable[] tables;

    /** Stands for each table that has nothing yet, so that a member pays only for the owners that it sends to. */
    private final EntryTable unused = new EntryTable();

    /** For each owner that has any. */
    private final Map<Integer, Partials> partials = new HashMap<>();

    private final int[] starts = new int[GROUP];
    private final long[] hashes = new long[GROUP];
    private final int[] owners = new int[GROUP];
    private final int[] guesses = new int[GROUP];
    private final byte[] merged = new byte[1024];
    private @Nullable Throwable failure;
    private boolean busy;

    @SuppressWarnings("UnusedVariable") // Writing it keeps the JIT from dropping the loads that warm the cache.
    private int warmed;

    public Combiner(Codec<V> values, BinaryOperator<V> merge, int members, int me) {
        this.values = values;
        this.merge = merge;
        numbers = NumberMerge.of(values, merge);
        tables = new EntryTable[members];
        Arrays.fill(tables, unused);
        tables[me] = new EntryTable();
    }

    public EntryTable table(int owner) {
        return tables[owner];
    }

    /** About how much memory is held for an owner. */
    public long footprint(int owner) {
        Partials aside = partials.get(owner);
        return tables[owner].footprint() + (aside == null ? 0 : aside.footprint());
    }

    /** Completes an owner's table with the values that were set aside. */
    public void settle(int owner) {
        Partials aside = partials.remove(owner);
        if (aside != null) {
            busy = true;
            try {
                aside.mergeInto(tables[owner]);
            } finally {
                busy = false;
            }
        }
    }

    /** Gives up another member's table, complete. */
    public EntryTable take(int owner) {
        settle(owner);
        EntryTable table = tables[owner];
        tables[owner] = unused;
        return table;
    }

    /** Whether the caller is the user's merge or codec. */
    public boolean isBusy() {
        return busy;
    }

    /** Merges the entries up to {@code end}. One that fails is left out, and {@link #throwFailure} reports it. */
    public void mergeAll(byte[] entries, int end) {
        busy = true;
        try {
            for (int at = 0; at < end; ) {
                int count = 0;
                while (count < GROUP && at < end) {
                    starts[count++] = at;
                    at += Entries.size(entries, at);
                }
                route(entries, count);
                warm(count);
                mergeGroup(entries, count);
            }
        } finally {
            busy = false;
        }
    }

    /** Throws the first failure since the last call. */
    public void throwFailure() {
        Throwable first = failure;
        failure = null;
        if (first instanceof Error error) {
            throw error;
        } else if (first instanceof RuntimeException exception) {
            throw exception;
        }
    }

    private void route(byte[] entries, int count) {
        for (int i = 0; i < count; i++) {
            hashes[i] = Entries.hash(entries, starts[i]);
            owners[i] = Entries.owner(hashes[i], tables.length);
        }
    }

    private void warm(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += (int) tables[owners[i]].home(hashes[i]);
        }
        for (int i = 0; i < count; i++) {
            guesses[i] = tables[owners[i]].guess(hashes[i]);
        }
        for (int i = 0; i < count; i++) {
            byte[] page = tables[owners[i]].page(guesses[i]);
            int at = EntryTable.offset(guesses[i]);
            // Even a small entry may end in the next cache line.
            sum += page[at] + page[Math.min(at + SMALL_ENTRY_BYTES, page.length) - 1];
        }
        warmed = sum;
    }

    private void mergeGroup(byte[] entries, int count) {
        for (int i = 0; i < count; i++) {
            try {
                if (!mergeAsGuessed(i, entries)) {
                    mergeOne(owners[i], hashes[i], entries, starts[i]);
                }
            } catch (RuntimeException | Error e) {
                failed(e);
            }
        }
    }

    /** A full heap passes on at once too: each further entry would cost a whole collection, and be left out as well. */
    private void failed(Throwable cause) {
        failure = failure == null ? cause : failure;
        if (cause instanceof OutOfMemoryError full) {
            throw full;
        }
    }

    /** A number keeps its size, so its entry stays where it was guessed to be. */
    private boolean mergeAsGuessed(int i, byte[] entries) {
        if (numbers == null || guesses[i] == EntryTable.NONE) {
            return false;
        }
        byte[] page = tables[owners[i]].page(guesses[i]);
        int held = EntryTable.offset(guesses[i]);
        if (!Entries.sameKey(entries, starts[i], page, held)) {
            return false;
        }
        Entries.mergeWords(page, held, entries, starts[i], numbers);
        return true;
    }

    private void mergeOne(int owner, long hash, byte[] entries, int at) {
        EntryTable table = tables[owner];
        int slot = table.find(hash, entries, at);
        if (slot < 0) {
            if (table.equals(unused)) {
                table = tables[owner] = new EntryTable();
            }
            table.add(~slot, hash, entries, at);
            return;
        }
        int address = table.address(slot);
        byte[] page = table.page(address);
        int held = EntryTable.offset(address);
        if (numbers != null) {
            Entries.mergeWords(page, held, entries, at, numbers);
            return;
        } else if (Partials.outweighs(page, held, entries, at)) {
            partials.computeIfAbsent(owner, _ -> new Partials(this::mergeWhole)).add(Entries.copy(page, held));
            table.replace(slot, Entries.copy(entries, at));
            return;
        }
        V result = mergeValues(page, held, Entries.valueToMerge(entries, at, values));
        int length = values.encode(result, merged, 0);
        if (length < 0 || !Entries.replaceValue(page, held, merged, length)) {
            byte[] value = length < 0 ? values.encode(result) : Arrays.copyOf(merged, length);
            table.replace(slot, Entries.withValue(page, held, value));
        }
    }

    /**
     * Of one key's entries, each in an array of its own. It goes from the last to the first, since what a merge returns
     * may be unmodifiable, and so cannot be a first argument. If a merge fails, all but the first are left out.
     */
    private byte[] mergeWhole(List<byte[]> entries) {
        try {
            V later = Entries.valueToMerge(entries.getLast(), 0, values);
            for (int i = entries.size() - 2; i >= 0; i--) {
                later = mergeValues(entries.get(i), 0, later);
            }
            return Entries.withValue(entries.getFirst(), 0, values.encode(later));
        } catch (RuntimeException | Error e) {
            failed(e);
            return entries.getFirst();
        }
    }

    private V mergeValues(byte[] entries, int at, V later) {
        return NumberMerge.checked(merge.apply(Entries.valueToMerge(entries, at, values), later));
    }
}
