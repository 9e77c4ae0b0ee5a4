package io.jshmem.data.table;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Long values that were set aside, and are yet to be merged with their key's value in a table.
 *
 * <p>A merge decodes and encodes both its values, so adding to a list one by one would take quadratic time. Instead a value
 * that has grown long waits here until several of about its size have gathered, as in a tiered merge sort. Each byte
 * then passes through a logarithmic number of merges, whether or not those work in place.
 */
final class Partials {
    private static final int SHORT_BYTES = 128;
    private static final int FAN_IN = 8;

    /** About what the map and its lists take for each key. */
    private static final int KEY_OVERHEAD_BYTES = 200;

    private final Function<List<byte[]>, byte[]> merge;

    /** Each key's entries, the earliest first. Their lengths fall, roughly. */
    private final Map<ByteBuffer, List<byte[]>> stacks = new HashMap<>();

    private long bytes;

    Partials(Function<List<byte[]>, byte[]> merge) {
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
        push(stacks.computeIfAbsent(ByteBuffer.wrap(Entries.keyBytes(entry, 0)), _ -> new ArrayList<>()), entry);
    }

    void mergeInto(EntryTable table) {
        for (List<byte[]> stack : stacks.values()) {
            int slot = table.find(Entries.hash(stack.getLast(), 0), stack.getLast(), 0);
            int address = table.address(slot);
            push(stack, Entries.copy(table.page(address), EntryTable.offset(address)));
            mergeFrom(stack, 0);
            table.replace(slot, stack.removeLast());
        }
    }

    private void push(List<byte[]> stack, byte[] entry) {
        // Short entries become one before a long one, which each of their merges would copy.
        int first = stack.size();
        while (first > 0 && stack.get(first - 1).length < entry.length / FAN_IN) {
            first--;
        }
        mergeFrom(stack, first);
        stack.add(entry);
        bytes += entry.length;
        first = stack.size();
        long tier = 0;
        for (int i = stack.size() - 1; i >= 0; i--) {
            tier += stack.get(i).length;
            first = tier >= (long) FAN_IN * stack.get(i).length ? i : first;
        }
        mergeFrom(stack, first);
    }

    private void mergeFrom(List<byte[]> stack, int first) {
        if (stack.size() - first > 1) {
            List<byte[]> top = stack.subList(first, stack.size());
            byte[] merged = merge.apply(top);
            top.forEach(entry -> bytes -= entry.length);
            top.clear();
            stack.add(merged);
            bytes += merged.length;
        }
    }
}
