package io.jshmem.data.table;

import java.util.Arrays;
import java.util.function.Consumer;

/**
 * A hash table of {@link Entries}. They lie one after another in pages, in the order added, so the collector sees a few
 * large arrays. An entry's <i>address</i> is its page's number, from 1, and its offset in words. A slot holds the upper
 * half of a hash and an address, or 0; collisions take the next free slot.
 */
public final class EntryTable {
    /** No entry's address. */
    static final int NONE = 0;

    private static final int OFFSET_BITS = 15;
    private static final int PAGE_BYTES = Long.BYTES << OFFSET_BITS;
    private static final int FIRST_PAGE_BYTES = 256;
    private static final int MAX_PAGES = 1 << (Integer.SIZE - OFFSET_BITS);
    private static final int MAX_SLOTS = 1 << 30;
    private static final long HASH_BITS = 0xffff_ffff_0000_0000L;

    private long[] slots;
    private int shift;

    /** Page 0 holds no entry. Its one byte lets the address in a free slot be read like any other. */
    private byte[][] pages;

    private int[] used;
    private int lastPage;
    private int size;
    private long liveBytes;
    private long replacedBytes;

    public EntryTable() {
        clear();
    }

    /** Drops all entries, and their memory. */
    public void clear() {
        slots = new long[16];
        shift = Long.numberOfLeadingZeros(slots.length - 1);
        pages = new byte[][] {{0}};
        used = new int[1];
        lastPage = 0;
        size = 0;
        liveBytes = 0;
        replacedBytes = 0;
    }

    public int size() {
        return size;
    }

    /** About how much memory it holds. */
    public long footprint() {
        return liveBytes + replacedBytes + (long) slots.length * Long.BYTES;
    }

    /** Adds the entry, unless its key is there already. */
    public void addIfAbsent(byte[] bytes, int at) {
        long hash = Entries.hash(bytes, at);
        int slot = find(hash, bytes, at);
        if (slot < 0) {
            add(~slot, hash, bytes, at);
        }
    }

    /** Adds the entries that fill an array, but for those whose keys are there already. */
    public void addAllAbsent(byte[] entries) {
        for (int at = 0; at < entries.length; at += Entries.size(entries, at)) {
            addIfAbsent(entries, at);
        }
    }

    /** The entries whose keys are among those that fill an array. */
    public EntryTable select(byte[] keys) {
        EntryTable found = new EntryTable();
        for (int at = 0; at < keys.length; at += Entries.size(keys, at)) {
            int address = addressOf(keys, at);
            if (address != NONE) {
                found.addIfAbsent(page(address), offset(address));
            }
        }
        return found;
    }

    /** All entries, in one array that fits a message. */
    public byte[] toBytes() {
        if (liveBytes > 1 << 30) {
            throw new IllegalArgumentException("the entries for one PE take " + liveBytes
                    + " bytes, and one call moves at most 1 GiB. Ask for fewer at a time.");
        }
        byte[] all = new byte[(int) liveBytes];
        int end = 0;
        for (int address = first(); address != NONE; address = next(address)) {
            int bytes = Entries.size(page(address), offset(address));
            System.arraycopy(page(address), offset(address), all, end, bytes);
            end += bytes;
        }
        return all;
    }

    /** Hands over all entries, in arrays of at most {@code runBytes}, or of one entry that is larger. */
    public void forEachRun(int runBytes, Consumer<byte[]> action) {
        for (int number = 1; number <= lastPage; number++) {
            byte[] page = pages[number];
            int at = 0;
            while (at < used[number]) {
                int start = at;
                at += Entries.size(page, at);
                if (!Entries.isReplaced(page, start)) {
                    at = endOfRun(page, at, used[number], start + runBytes);
                    action.accept(Arrays.copyOfRange(page, start, at));
                }
            }
        }
    }

    private static int endOfRun(byte[] page, int at, int used, int limit) {
        while (at < used && !Entries.isReplaced(page, at) && at + Entries.size(page, at) <= limit) {
            at += Entries.size(page, at);
        }
        return at;
    }

    /** The slot at which a search for this hash starts. */
    long home(long hash) {
        return slots[(int) (hash >>> shift)];
    }

    /** The address of the first entry with this hash, which most likely has its key, or {@link #NONE}. */
    int guess(long hash) {
        for (int slot = (int) (hash >>> shift); ; slot = (slot + 1) & (slots.length - 1)) {
            if (((slots[slot] ^ hash) & HASH_BITS) == 0 || slots[slot] == 0) {
                return address(slot);
            }
        }
    }

    /** The slot of the entry's key, or the complement of the free slot where it belongs. */
    int find(long hash, byte[] bytes, int at) {
        for (int slot = (int) (hash >>> shift); ; slot = (slot + 1) & (slots.length - 1)) {
            long held = slots[slot];
            if (((held ^ hash) & HASH_BITS) == 0
                    && held != 0
                    && Entries.sameKey(bytes, at, page((int) held), offset((int) held))) {
                return slot;
            } else if (held == 0) {
                return ~slot;
            }
        }
    }

    int addressOf(byte[] bytes, int at) {
        int slot = find(Entries.hash(bytes, at), bytes, at);
        return slot < 0 ? NONE : address(slot);
    }

    int address(int slot) {
        return (int) slots[slot];
    }

    byte[] page(int address) {
        return pages[address >>> OFFSET_BITS];
    }

    static int offset(int address) {
        return (address & ((1 << OFFSET_BITS) - 1)) * Long.BYTES;
    }

    int first() {
        return liveFrom(1, 0);
    }

    int next(int address) {
        return liveFrom(address >>> OFFSET_BITS, offset(address) + Entries.size(page(address), offset(address)));
    }

    void add(int freeSlot, long hash, byte[] bytes, int at) {
        if (size >= slots.length - slots.length / 4) {
            grow();
            freeSlot = ~find(hash, bytes, at);
        }
        slots[freeSlot] = (hash & HASH_BITS) | Integer.toUnsignedLong(append(bytes, at));
        size++;
    }

    /** Puts an entry of the same key, and another size, in a slot's place. */
    void replace(int slot, byte[] entry) {
        int old = address(slot);
        slots[slot] = (slots[slot] & HASH_BITS) | Integer.toUnsignedLong(append(entry, 0));
        int bytes = Entries.size(page(old), offset(old));
        Entries.markReplaced(page(old), offset(old));
        liveBytes -= bytes;
        replacedBytes += bytes;
        if (replacedBytes > liveBytes + FIRST_PAGE_BYTES) {
            compact();
        }
    }

    private int liveFrom(int number, int at) {
        while (number <= lastPage) {
            if (at == used[number]) {
                number++;
                at = 0;
            } else if (Entries.isReplaced(pages[number], at)) {
                at += Entries.size(pages[number], at);
            } else {
                return number << OFFSET_BITS | at / Long.BYTES;
            }
        }
        return NONE;
    }

    private int append(byte[] bytes, int at) {
        int length = Entries.size(bytes, at);
        if (length > pages[lastPage].length - used[lastPage]) {
            addPage(length);
        }
        int start = used[lastPage];
        System.arraycopy(bytes, at, pages[lastPage], start, length);
        used[lastPage] = start + length;
        liveBytes += length;
        return lastPage << OFFSET_BITS | start / Long.BYTES;
    }

    /** Pages double up to their full size, so a small table is small. An entry past that size has a page to itself. */
    private void addPage(int entryBytes) {
        if (lastPage + 1 == MAX_PAGES) {
            throw full();
        }
        if (lastPage + 1 == pages.length) {
            int[] moreUsed = Arrays.copyOf(used, 2 * pages.length);
            pages = Arrays.copyOf(pages, 2 * pages.length);
            used = moreUsed;
        }
        int bytes = Math.clamp(2L * pages[lastPage].length, FIRST_PAGE_BYTES, PAGE_BYTES);
        pages[lastPage + 1] = new byte[Math.max(bytes, entryBytes)];
        lastPage++;
    }

    private void grow() {
        if (slots.length == MAX_SLOTS) {
            throw full();
        }
        long[] larger = new long[2 * slots.length];
        shift--;
        for (long held : slots) {
            if (held != 0) {
                int slot = (int) (held >>> shift);
                while (larger[slot] != 0) {
                    slot = (slot + 1) & (larger.length - 1);
                }
                larger[slot] = held;
            }
        }
        slots = larger;
    }

    private void compact() {
        EntryTable packed = new EntryTable();
        long[] moved = new long[slots.length];
        for (int address = first(); address != NONE; address = next(address)) {
            byte[] page = page(address);
            int slot = find(Entries.hash(page, offset(address)), page, offset(address));
            moved[slot] = (slots[slot] & HASH_BITS) | Integer.toUnsignedLong(packed.append(page, offset(address)));
        }
        slots = moved;
        pages = packed.pages;
        used = packed.used;
        lastPage = packed.lastPage;
        replacedBytes = 0;
    }

    private IllegalStateException full() {
        return new IllegalStateException("one PE's part of a map is full, with " + size + " entries in " + liveBytes
                + " bytes. It holds 800 million, in up to 32 GiB. Use more PEs.");
    }
}
