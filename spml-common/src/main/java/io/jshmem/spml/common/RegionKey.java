package io.jshmem.spml.common;

import io.jshmem.os.Envelope;
import io.jshmem.spi.ComponentException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What a peer needs for a region, in an {@link Envelope}.
 *
 * <pre>region (8) | writable (1) | for each part: address (8) | size (8) | length of the library's key (2) | the library's key</pre>
 */
record RegionKey(long region, boolean writable, List<Part> parts) {
    static final int REMOTE_KEY_LIMIT = 65_535;

    private static final char FORMAT = 'u';
    private static final int PART_HEADER_BYTES = 2 * Long.BYTES + Short.BYTES;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Part(long address, long byteSize, byte[] remoteKey) {
        Part {
            if (remoteKey.length >= REMOTE_KEY_LIMIT) {
                throw new ComponentException("a remote key has " + remoteKey.length + " bytes, and must have under "
                        + REMOTE_KEY_LIMIT + ". Give the library fewer devices, with UCX_NET_DEVICES for instance");
            }
        }
    }

    byte[] pack() {
        int length = Long.BYTES + 1;
        for (Part part : parts) {
            length += PART_HEADER_BYTES + part.remoteKey().length;
        }
        ByteBuffer out = Envelope.start(FORMAT, length).putLong(region).put((byte) (writable ? 1 : 0));
        for (Part part : parts) {
            out.putLong(part.address()).putLong(part.byteSize());
            out.putShort((short) part.remoteKey().length).put(part.remoteKey());
        }
        return Envelope.seal(out);
    }

    static RegionKey unpack(int pe, byte[] packed) {
        ByteBuffer in = Envelope.open(FORMAT, packed)
                .orElseThrow(() -> new ComponentException(
                        "the key of PE " + pe + " is damaged, or comes from another version of jshmem"));
        long region = in.getLong();
        boolean writable = in.get() != 0;
        List<Part> parts = new ArrayList<>(1);
        while (in.hasRemaining()) {
            long address = in.getLong();
            long byteSize = in.getLong();
            byte[] remoteKey = new byte[Short.toUnsignedInt(in.getShort())];
            in.get(remoteKey);
            parts.add(new Part(address, byteSize, remoteKey));
        }
        return new RegionKey(region, writable, parts);
    }
}
