package io.jshmem.mtl.psm;

import io.jshmem.os.Envelope;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.spml.RemoteKey;
import java.nio.ByteBuffer;

/** A region's key in the table of its PE, which alone knows the region's size and rights. */
record PsmKey(Peers peers, int pe, long key) implements RemoteKey {
    private static final char FORMAT = 'p';

    static byte[] pack(long key) {
        return Envelope.seal(Envelope.start(FORMAT, Long.BYTES).putLong(key));
    }

    static PsmKey unpack(Peers peers, int pe, byte[] packed) {
        ByteBuffer contents = Envelope.open(FORMAT, packed)
                .filter(buffer -> buffer.remaining() == Long.BYTES)
                .orElseThrow(() -> new ComponentException(
                        "the psm key of PE " + pe + " is damaged, or from another version of jshmem"));
        return new PsmKey(peers, pe, contents.getLong());
    }

    /** Connects, the first time. */
    Peer peer() {
        return peers.get(pe);
    }
}
