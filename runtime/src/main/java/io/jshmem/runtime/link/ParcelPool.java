package io.jshmem.runtime.link;

import org.jspecify.annotations.Nullable;

/** Keeps parcels of each size for reuse, so that steady traffic makes no garbage and stays in the cache. */
public final class ParcelPool {
    static final int SMALLEST = 64 + Links.HEADER_ROOM;

    private static final int MOST_KEPT_BYTES = 8 << 20;

    /** By size: a power of two, and room for a kind's own headers. */
    private final @Nullable Parcel[] kept = new Parcel[sizeClass(Links.LONGEST_PIECE + Links.HEADER_ROOM) + 1];

    private final long mostKeptBytes =
            Math.min(MOST_KEPT_BYTES, Runtime.getRuntime().maxMemory() / 32);
    private int keptBytes;

    /** A parcel with room for {@code length} bytes, to {@link Parcel#reset}. */
    public synchronized Parcel take(int length) {
        int size = sizeClass(length);
        Parcel parcel = kept[size];
        if (parcel == null) {
            return new Parcel((64 << size) + Links.HEADER_ROOM);
        }
        kept[size] = parcel.next;
        keptBytes -= parcel.bytes.length;
        return parcel;
    }

    public synchronized void giveBack(Parcel parcel) {
        if (keptBytes + parcel.bytes.length <= mostKeptBytes) {
            int size = sizeClass(parcel.bytes.length);
            parcel.next = kept[size];
            kept[size] = parcel;
            keptBytes += parcel.bytes.length;
        }
    }

    private static int sizeClass(int length) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, length - Links.HEADER_ROOM - 1) >> 6);
    }
}
