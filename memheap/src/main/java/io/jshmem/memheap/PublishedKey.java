package io.jshmem.memheap;

import io.jshmem.spi.ComponentException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * All that peers need to reach one PE's side of a segment.
 *
 * <pre>
 * version:1  generation:8  byteSize:8  grain:1  transports:1  { length:4  key }...  crc32:4
 * </pre>
 *
 * @param generation the segment's id, which tells it from earlier holders of its directory slot
 * @param byteSize this PE's length
 * @param grain the widest element, up to 8 bytes, for which every part is aligned and whole
 * @param transportKeys one for each transport in use; null, with a length of -1, where it could not register
 */
record PublishedKey(long generation, long byteSize, int grain, List<byte @Nullable []> transportKeys) {
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 19;
    private static final int UNREGISTERED = -1;
    private static final int CRC_BYTES = Integer.BYTES;

    byte[] pack() {
        int keyBytes = 0;
        for (byte[] key : transportKeys) {
            keyBytes += Integer.BYTES + (key == null ? 0 : key.length);
        }
        ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + keyBytes + CRC_BYTES);
        out.put(VERSION).putLong(generation).putLong(byteSize).put((byte) grain).put((byte) transportKeys.size());
        for (byte[] key : transportKeys) {
            if (key == null) {
                out.putInt(UNREGISTERED);
            } else {
                out.putInt(key.length).put(key);
            }
        }
        return out.putInt(checksum(out.array())).array();
    }

    static PublishedKey unpack(byte[] packed) {
        require(packed.length >= HEADER_BYTES + CRC_BYTES, "is cut short");
        ByteBuffer in = ByteBuffer.wrap(packed);
        require(in.get() == VERSION, "has another format version; run one release of jshmem on all PEs");
        require(in.getInt(packed.length - CRC_BYTES) == checksum(packed), "is cut or garbled");
        in.limit(packed.length - CRC_BYTES);
        long generation = in.getLong();
        long byteSize = in.getLong();
        int grain = in.get();
        List<byte @Nullable []> keys = new ArrayList<>();
        for (int left = in.get(); left > 0; left--) {
            int length = in.remaining() < Integer.BYTES ? Integer.MAX_VALUE : in.getInt();
            if (length == UNREGISTERED) {
                keys.add(null);
                continue;
            }
            require(length >= 0 && length <= in.remaining(), "is shorter than it says");
            byte[] key = new byte[length];
            in.get(key);
            keys.add(key);
        }
        require(!in.hasRemaining(), "is longer than it says");
        return new PublishedKey(generation, byteSize, grain, keys);
    }

    private static int checksum(byte[] packed) {
        CRC32 crc = new CRC32();
        crc.update(packed, 0, packed.length - CRC_BYTES);
        return (int) crc.getValue();
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new ComponentException("the key " + problem);
        }
    }
}
