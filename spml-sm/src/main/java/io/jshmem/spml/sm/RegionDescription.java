package io.jshmem.spml.sm;

import io.jshmem.os.Envelope;
import io.jshmem.spi.ComponentException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A region's key as it travels.
 *
 * <pre>flags (1) | regionId (8) | byteSize (8) | length of segmentKey (4) | segmentKey | copyKey</pre>
 *
 * @param attachable whether {@code segmentKey} maps the region itself, and not its owner's request slots
 * @param copyKey the single-copy module's key; empty if the request slots carry copies too
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes one.
record RegionDescription(
        long regionId, long byteSize, boolean writable, boolean attachable, byte[] segmentKey, byte[] copyKey) {
    private static final char FORMAT = 's';
    private static final int WRITABLE = 1;
    private static final int ATTACHABLE = 2;

    byte[] pack() {
        ByteBuffer out =
                Envelope.start(FORMAT, 1 + 2 * Long.BYTES + Integer.BYTES + segmentKey.length + copyKey.length);
        out.put((byte) ((writable ? WRITABLE : 0) | (attachable ? ATTACHABLE : 0)));
        out.putLong(regionId).putLong(byteSize);
        return Envelope.seal(out.putInt(segmentKey.length).put(segmentKey).put(copyKey));
    }

    static RegionDescription unpack(int pe, byte[] packed) {
        ByteBuffer in = Envelope.open(FORMAT, packed).orElse(null);
        if (in == null) {
            throw new ComponentException("the sm key of PE " + pe + " is damaged, or from another version of jshmem");
        }
        int flags = in.get();
        long regionId = in.getLong();
        long byteSize = in.getLong();
        byte[] segmentKey = new byte[in.getInt()];
        byte[] copyKey = Arrays.copyOfRange(packed, in.get(segmentKey).position(), in.limit());
        return new RegionDescription(
                regionId, byteSize, (flags & WRITABLE) != 0, (flags & ATTACHABLE) != 0, segmentKey, copyKey);
    }
}
