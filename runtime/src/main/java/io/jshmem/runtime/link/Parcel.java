package io.jshmem.runtime.link;

/**
 * A parcel that has arrived. Its handler owns it, and may hand it back with {@link Links#recycle}.
 *
 * <pre>
 * | sender and kind:4 | number:4 | the kind's own bytes |
 * </pre>
 *
 * @param length of the part of {@code bytes} that is in use
 */
@SuppressWarnings("ArrayRecordComponent") // Parcels are never compared.
public record Parcel(byte[] bytes, int length) {
    /** Where the kind's own bytes start. */
    public static final int BODY = 8;

    public static final int MAIL = 0;
    public static final int FRAMES = 1;
    public static final int REQUEST = 2;
    public static final int REPLY = 3;

    static final int KINDS = 4;
    static final int NUMBER = 4;

    private static final int SENDER_AND_KIND = 0;

    /** The PE that sent it. */
    public int sender() {
        return ParcelBytes.getInt(bytes, SENDER_AND_KIND) / KINDS;
    }

    int kind() {
        return ParcelBytes.getInt(bytes, SENDER_AND_KIND) % KINDS;
    }

    static void address(byte[] parcel, int sender, int kind) {
        ParcelBytes.putInt(parcel, SENDER_AND_KIND, sender * KINDS + kind);
    }

    int number() {
        return ParcelBytes.getInt(bytes, NUMBER);
    }
}
