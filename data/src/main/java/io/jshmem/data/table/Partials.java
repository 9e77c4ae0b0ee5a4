package io.jshmem.data.table;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * Long values that were set aside, and are yet to be merged with their key's value in a table.
 *
 * <p>A merge decodes and encodes both its values, so adding to a list one by one would take quadratic time. Instead a value
 * that has grown long waits here, and is merged only with one of about its size, as in a merge sort. Each byte then
 * passes through a logarithmic number of merges, whether or not those work in place.
 */
final class Partials {
    private static final int SHORT_BYTES = 128;

    /** About what the map and its lists take for each key. */
    private static final int KEY_OVERHEAD_BYTES = 200;

    private final BinaryOperator<byte[]> merge;

    /** Each key's entries, the earliest and longest first. */
    private final Map<ByteBuffer, List<byte[]>> stacks = new HashMap<>();

    private long bytes;

    Partials(BinaryOperator<byte[]> merge) {
        this.merge = merge;
    }

    /** Whether the first entry's value is too long to be merged with the second's yet. */
    static boolean outweighs(byte[] a, int aAt, byte[] b, int bAt) {
        int length = Entries.valueLength(a, aAt);
        return length > SHORT_BYTES && length - Entries.valueLength(b, bAt) > length / 3;
    }

    long footprint() {
        return bytes + (long) stacks.size() * KEY_OVERHEAD_BYTES;
    }

    void add(byte[] entry) {
        List<byte[]> stack =
                stacks.computeIfAbsent(ByteBuffer.wrap(Entries.keyBytes(entry, 0)), _ -> new ArrayList<>());
        while (!stack.isEmpty() && !outweighs(stack.getLast(), 0, entry, 0)) {
            bytes -= stack.getLast().length;
            entry = merge.apply(stack.removeLast(), entry);
        }
        stack.add(entry);
        bytes += entry.length;
    }

    void mergeInto(EntryTable table) {
        for (List<byte[]> stack : stacks.values()) {
            int slot = table.find(Entries.hash(stack.getLast(), 0), stack.getLast(), 0);
            int address = table.address(slot);
            byte[] entry = Entries.copy(table.page(address), EntryTable.offset(address));
            while (!stack.isEmpty()) {
                entry = merge.apply(stack.removeLast(), entry);
            }
            table.replace(slot, entry);
        }
    }
}
