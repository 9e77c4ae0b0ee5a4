package io.jshmem.smsc.knem;

import io.jshmem.os.Envelope;
import io.jshmem.spi.ComponentException;
import java.nio.ByteBuffer;

/**
 * A region as peers know it.
 *
 * <pre>cookie (8) | base (8) | length (8) | writable (1)</pre>
 *
 * @param cookie the driver's name for it; meaningless if the length is 0
 * @param base the owner's address of its first byte, from which offsets count
 */
record KnemKey(long cookie, long base, long length, boolean writable) {
    private static final char FORMAT = 'k';

    byte[] pack() {
        ByteBuffer out = Envelope.start(FORMAT, 3 * Long.BYTES + 1);
        return Envelope.seal(out.putLong(cookie).putLong(base).putLong(length).put((byte) (writable ? 1 : 0)));
    }

    static KnemKey unpack(int pe, byte[] packed) {
        ByteBuffer in = Envelope.open(FORMAT, packed)
                .orElseThrow(() -> new ComponentException(
                        "KNEM copies nothing without a key, and that of PE " + pe + " is missing or damaged"));
        return new KnemKey(in.getLong(), in.getLong(), in.getLong(), in.get() != 0);
    }
}
