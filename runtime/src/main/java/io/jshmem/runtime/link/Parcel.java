package io.jshmem.runtime.link;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A parcel that was copied out, because nobody waited for it or it found no room. Whoever takes it may hand it back to
 * the {@link ParcelPool}. On its way a parcel has a header of four words, of which the first is the carrier's:
 *
 * <pre>
 * | carrier's:8 | port:8 | credit:4 epoch:4 | info:8 | bytes |
 * </pre>
 *
 * The port names what the parcel belongs to, and its low bits are the kind. {@link Flow} explains the other words.
 */
public final class Parcel {
    public static final int REQUEST = 0;
    public static final int REPLY = 1;
    public static final int TEAM = 2;
    public static final int MAIL = 3;

    static final int HEADER_WORDS = 4;
    static final int HEADER_BYTES = HEADER_WORDS * Long.BYTES;

    private static final int KIND_BITS = 3;

    public final byte[] bytes;
    public final MemorySegment memory;

    /** Of the part of {@link #bytes} that is in use. */
    public int length;

    public int sender;
    public long stamp;
    public long info;

    /** For its reader: where the next message starts, and how many are left. */
    public int at;

    public int left;

    /** Under the order check, when it may be read. */
    public long dueAt;

    long port;

    @Nullable
    Parcel next;

    Parcel(int capacity) {
        bytes = new byte[capacity];
        memory = MemorySegment.ofArray(bytes);
    }

    /** The port of a team or a mailbox with this random {@code id}. */
    public static long port(long id, int kind) {
        return (id & ~KIND_BITS) | kind;
    }

    static int kindOf(long port) {
        return (int) port & KIND_BITS;
    }

    public int epoch() {
        return (int) stamp;
    }

    /** Makes it a fresh parcel, whose bytes are still to be filled in. */
    public Parcel reset(long newStamp, long newInfo, int newLength) {
        stamp = newStamp;
        info = newInfo;
        length = newLength;
        at = 0;
        left = Flow.messagesIn(newInfo, newLength);
        dueAt = 0;
        next = null;
        return this;
    }
}
