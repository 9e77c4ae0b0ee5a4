package io.jshmem.sshmem.mmap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.os.Envelope;
import io.jshmem.spi.ComponentException;
import java.nio.ByteBuffer;

/**
 * What a neighbour needs in order to map a segment.
 *
 * <pre>nonce (8) | byteSize (8) | pageSize (8) | path (UTF-8)</pre>
 *
 * @param nonce part of the file's name, which tells it from whatever else the path may lead to by now
 * @param pageSize of the file's file system, which is large on hugetlbfs
 * @param path the file's own, or its descriptor's under {@code /proc}
 */
record SegmentKey(long nonce, long byteSize, long pageSize, String path) {
    private static final char FORMAT = 'm';

    static String fileName(long nonce) {
        return "jshmem-".concat(Long.toHexString(nonce));
    }

    /** The length of the file and of its mappings. */
    long fileLength() {
        return Math.ceilDiv(byteSize, pageSize) * pageSize;
    }

    byte[] pack() {
        byte[] text = path.getBytes(UTF_8);
        ByteBuffer out = Envelope.start(FORMAT, 3 * Long.BYTES + text.length);
        return Envelope.seal(
                out.putLong(nonce).putLong(byteSize).putLong(pageSize).put(text));
    }

    static SegmentKey unpack(byte[] packed) {
        ByteBuffer in = Envelope.open(FORMAT, packed).orElse(null);
        if (in == null) {
            throw new ComponentException("a key of sshmem mmap is damaged, or from another version of jshmem");
        }
        return new SegmentKey(
                in.getLong(), in.getLong(), in.getLong(), new String(packed, in.position(), in.remaining(), UTF_8));
    }
}
