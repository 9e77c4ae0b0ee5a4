package io.jshmem.spml.tcp;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Region;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spml.common.ServedRegion;
import java.nio.ByteBuffer;

/**
 * A peer's region. The peer checks each request, but sees a long transfer only piece by piece, so the whole is checked here.
 *
 * <pre>region (8) | size (8) | writable (1)</pre>
 */
record TcpKey(int pe, long region, long byteSize, boolean writable) implements RemoteKey {
    private static final int BYTES = 2 * Long.BYTES + 1;

    static byte[] pack(Region region) {
        byte[] packed = new byte[BYTES];
        ByteBuffer.wrap(packed).putLong(region.id()).putLong(region.byteSize()).put((byte) (region.writable() ? 1 : 0));
        return packed;
    }

    static TcpKey unpack(int pe, byte[] packed) {
        if (packed.length != BYTES) {
            throw new ComponentException("the key of PE " + pe + " has " + packed.length + " bytes, not " + BYTES);
        }
        ByteBuffer in = ByteBuffer.wrap(packed);
        return new TcpKey(pe, in.getLong(), in.getLong(), in.get() != 0);
    }

    void check(long offset, long length, boolean write) {
        try {
            ServedRegion.check(byteSize, writable, offset, length, write);
        } catch (AccessRefusedException e) {
            throw new AccessRefusedException("cannot access PE " + pe + ": " + e.getMessage());
        }
    }
}
