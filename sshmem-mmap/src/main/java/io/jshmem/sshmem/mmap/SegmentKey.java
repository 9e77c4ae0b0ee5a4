package io.jshmem.sshmem.mmap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.spi.ComponentException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * What a neighbour needs in order to map a segment.
 *
 * <pre>version (1) | nonce (8) | byteSize (8) | pageSize (8) | path (UTF-8) | CRC-32 of all before (4)</pre>
 *
 * @param nonce part of the file's name, which tells it from whatever else the path may lead to by now
 * @param pageSize of the file's file system, which is large on hugetlbfs
 * @param path the file's own, or its descriptor's under {@code /proc}
 */
record SegmentKey(long nonce, long byteSize, long pageSize, String path) {
    private static final byte VERSION = 1;
    private static final int FIXED_BYTES = 1 + 3 * Long.BYTES + Integer.BYTES;

    static String fileName(long nonce) {
        return "jshmem-".concat(Long.toHexString(nonce));
    }

    /** The length of the file and of its mappings. */
    long fileLength() {
        return Math.ceilDiv(byteSize, pageSize) * pageSize;
    }

    byte[] pack() {
        byte[] text = path.getBytes(UTF_8);
        ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + text.length);
        out.put(VERSION).putLong(nonce).putLong(byteSize).putLong(pageSize).put(text);
        return out.putInt(checksum(out.array())).array();
    }

    static SegmentKey unpack(byte[] packed) {
        ByteBuffer in = ByteBuffer.wrap(packed);
        int end = packed.length - Integer.BYTES;
        if (packed.length <= FIXED_BYTES || in.get() != VERSION || in.getInt(end) != checksum(packed)) {
            throw new ComponentException("a key of sshmem mmap is damaged, or from another version of jshmem");
        }
        return new SegmentKey(
                in.getLong(),
                in.getLong(),
                in.getLong(),
                new String(Arrays.copyOfRange(packed, in.position(), end), UTF_8));
    }

    private static int checksum(byte[] packed) {
        CRC32 crc = new CRC32();
        crc.update(packed, 0, packed.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
