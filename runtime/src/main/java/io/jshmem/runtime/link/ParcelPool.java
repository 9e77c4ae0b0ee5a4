package io.jshmem.runtime.link;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Keeps a few buffers of each size for parcels, which then stay in the cache. Short ones are cheaper to allocate. */
final class ParcelPool {
    private static final int SMALLEST_KEPT = 256;
    private static final int MOST_KEPT = 40;

    /** By size: a power of two, and room for the headers. */
    private final List<ArrayDeque<byte[]>> kept = new ArrayList<>();

    ParcelPool() {
        while (kept.size() <= sizeClass(Links.LARGEST_LOAD + Links.HEADER_ROOM)) {
            kept.add(new ArrayDeque<>(0));
        }
    }

    Parcel take(int length) {
        return new Parcel(length <= SMALLEST_KEPT ? new byte[length] : buffer(sizeClass(length)), length);
    }

    Parcel copyOf(byte[] bytes, int length) {
        Parcel copy = take(length);
        System.arraycopy(bytes, 0, copy.bytes(), 0, length);
        return copy;
    }

    void giveBack(Parcel parcel) {
        if (parcel.length() > SMALLEST_KEPT) {
            keep(parcel.bytes());
        }
    }

    private static int sizeClass(int length) {
        return Integer.SIZE - Integer.numberOfLeadingZeros((length - Links.HEADER_ROOM - 1) / SMALLEST_KEPT);
    }

    private synchronized byte[] buffer(int sizeClass) {
        byte[] buffer = kept.get(sizeClass).poll();
        return buffer != null ? buffer : new byte[(SMALLEST_KEPT << sizeClass) + Links.HEADER_ROOM];
    }

    private synchronized void keep(byte[] buffer) {
        ArrayDeque<byte[]> buffers = kept.get(sizeClass(buffer.length));
        if (buffers.size() < MOST_KEPT) {
            buffers.push(buffer);
        }
    }
}
