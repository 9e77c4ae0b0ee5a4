package io.jshmem.runtime.codec;

/** A position in bytes that are being decoded, and may be corrupt. */
final class Cursor {
    final byte[] buffer;

    /** Whether the lists, sets and maps that are decoded can be changed. */
    final boolean modifiable;

    private final int end;
    private int at;

    /**
     * Each element of a collection has a byte of its own, so all collections together cannot have more elements than
     * there are bytes. Without this bound each of many nested collections could claim all the bytes that remain.
     */
    private int elementsLeft;

    Cursor(byte[] buffer, int at, int length, boolean modifiable) {
        this.buffer = buffer;
        this.modifiable = modifiable;
        this.at = at;
        this.end = at + length;
        this.elementsLeft = length;
    }

    /** Passes over some bytes, and returns where they start. */
    int skip(long bytes) {
        int start = at;
        if (bytes > end - start) {
            throw endsEarly(bytes, end - start);
        }
        at = start + (int) bytes;
        return start;
    }

    boolean flag() {
        return Wire.booleanAt(buffer, skip(1));
    }

    long count() {
        int first = buffer[skip(1)];
        if (first >= 0) {
            return first;
        }
        long count = first & 0x7f;
        for (int shift = 7; shift < 7 * Wire.MAX_COUNT_BYTES; shift += 7) {
            int group = buffer[skip(1)];
            count |= (long) (group & 0x7f) << shift;
            if (group > 0) {
                return count;
            } else if (group == 0) {
                break;
            }
        }
        throw Refusals.corrupt("a count is malformed");
    }

    /** A count of references, which is safe to allocate. */
    int elements() {
        long count = count();
        if (count > Math.min(elementsLeft, end - at)) {
            throw endsEarly(count, Math.min(elementsLeft, end - at));
        }
        elementsLeft -= (int) count;
        return (int) count;
    }

    /** A number below {@code choices}. */
    int choice(String what, int choices) {
        long choice = count();
        if (choice >= choices) {
            throw Refusals.notOneOf(what, (int) Math.min(choice, Integer.MAX_VALUE), choices);
        }
        return (int) choice;
    }

    void requireEnd() {
        if (at != end) {
            throw Refusals.corrupt((end - at) + " bytes follow the value");
        }
    }

    private static IllegalArgumentException endsEarly(long needed, int left) {
        return Refusals.corrupt("a part needs " + needed + " bytes, and " + left + " are left");
    }
}
