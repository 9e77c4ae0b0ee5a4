package io.jshmem.spml.sm;

import io.jshmem.spi.ComponentException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * A region's key as it travels.
 *
 * <pre>
 * version (1) | flags (1) | regionId (8) | byteSize (8) | length of segmentKey (4) | segmentKey | copyKey | CRC-32 (4)
 * </pre>
 *
 * @param attachable whether {@code segmentKey} maps the region itself, and not its owner's mailbox
 * @param copyKey the single-copy module's key; empty if the mailbox carries copies too
 */
@SuppressWarnings("ArrayRecordComponent") // It lives only while a key is packed or read.
record PackedKey(
        long regionId, long byteSize, boolean writable, boolean attachable, byte[] segmentKey, byte[] copyKey) {
    private static final byte VERSION = 1;
    private static final int WRITABLE = 1;
    private static final int ATTACHABLE = 2;
    private static final int FIXED_BYTES = 2 + 2 * Long.BYTES + 2 * Integer.BYTES;

    byte[] pack() {
        ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + segmentKey.length + copyKey.length);
        out.put(VERSION).put((byte) ((writable ? WRITABLE : 0) | (attachable ? ATTACHABLE : 0)));
        out.putLong(regionId).putLong(byteSize);
        out.putInt(segmentKey.length).put(segmentKey).put(copyKey);
        return out.putInt(checksum(out.array())).array();
    }

    static PackedKey unpack(int pe, byte[] packed) {
        ByteBuffer in = ByteBuffer.wrap(packed);
        int end = packed.length - Integer.BYTES;
        if (packed.length < FIXED_BYTES || in.get() != VERSION || in.getInt(end) != checksum(packed)) {
            throw new ComponentException("the sm key of PE " + pe + " is damaged, or from another version of jshmem");
        }
        int flags = in.get();
        long regionId = in.getLong();
        long byteSize = in.getLong();
        byte[] segmentKey = new byte[in.getInt()];
        byte[] copyKey = Arrays.copyOfRange(packed, in.get(segmentKey).position(), end);
        return new PackedKey(
                regionId, byteSize, (flags & WRITABLE) != 0, (flags & ATTACHABLE) != 0, segmentKey, copyKey);
    }

    private static int checksum(byte[] packed) {
        CRC32 crc = new CRC32();
        crc.update(packed, 0, packed.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
