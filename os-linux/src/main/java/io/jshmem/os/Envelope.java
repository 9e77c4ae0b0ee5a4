package io.jshmem.os;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * Frames a key from which addresses will be taken, so that cut or garbled bytes never reach a system call.
 *
 * <pre>format (1) | contents | CRC-32 of all before (4)</pre>
 */
public final class Envelope {
    private static final int OVERHEAD = 1 + Integer.BYTES;

    private Envelope() {}

    /** A buffer to fill with exactly {@code contentBytes}. {@code format} differs by kind of key and by version. */
    public static ByteBuffer start(char format, int contentBytes) {
        return ByteBuffer.allocate(OVERHEAD + contentBytes).put((byte) format);
    }

    /** Finishes a buffer from {@link #start}. */
    @SuppressWarnings("ByteBufferBackingArray") // start() allocated it.
    public static byte[] seal(ByteBuffer filled) {
        return filled.putInt(checksum(filled.array())).array();
    }

    /** The contents; empty if the bytes are damaged or of another format. */
    public static Optional<ByteBuffer> open(char format, byte[] sealed) {
        ByteBuffer in = ByteBuffer.wrap(sealed);
        int end = sealed.length - Integer.BYTES;
        boolean intact = sealed.length >= OVERHEAD && in.get() == format && in.getInt(end) == checksum(sealed);
        return intact ? Optional.of(in.limit(end)) : Optional.empty();
    }

    private static int checksum(byte[] sealed) {
        CRC32 crc = new CRC32();
        crc.update(sealed, 0, sealed.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
