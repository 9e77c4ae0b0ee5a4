package io.jshmem.spml.common;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.spml.RemoteKey;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A peer's region. A card at the target may check nothing, so every access is checked here. The library sees the key at its first use. */
final class StagedKey implements RemoteKey {
    private final Engine engine;
    private final int pe;
    private final RegionKey packed;
    private final long[] starts;

    /** The wire's key to each part that is {@link #imported}. The engine's lock guards it and the fields below. */
    private final long[] unpacked;

    private final BitSet imported = new BitSet();
    private @Nullable Connection usedOn;
    private long lastTicket;
    private boolean closed;

    StagedKey(Engine engine, int pe, RegionKey packed) {
        this.engine = engine;
        this.pe = pe;
        this.packed = packed;
        unpacked = new long[packed.parts().size()];
        starts = new long[unpacked.length + 1];
        for (int part = 0; part < unpacked.length; part++) {
            starts[part + 1] = starts[part] + packed.parts().get(part).byteSize();
        }
    }

    int pe() {
        return pe;
    }

    boolean isWritable() {
        return packed.writable();
    }

    void checkRange(long offset, long length, boolean write) {
        try {
            ServedRegion.check(starts[unpacked.length], packed.writable(), offset, length, write);
        } catch (AccessRefusedException e) {
            throw refused(String.valueOf(e.getMessage()));
        }
    }

    void checkWord(long offset, int width, boolean write) {
        checkRange(offset, width, write);
        int part = partAt(offset);
        if ((addressIn(part, offset) & (width - 1)) != 0 || leftIn(part, offset) < width) {
            throw refused("the word of " + width + " bytes at offset " + offset + " is not aligned");
        }
    }

    int partAt(long offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found : -found - 2;
    }

    long leftIn(int part, long offset) {
        return starts[part + 1] - offset;
    }

    private long addressIn(int part, long offset) {
        return packed.parts().get(part).address() + offset - starts[part];
    }

    /** Points the transfer that gets {@code ticket} at an offset. The caller holds the engine's lock. */
    void aim(Transfer transfer, long offset, Connection connection, long ticket) {
        if (closed) {
            throw refused("the key to its region has been released");
        }
        int part = partAt(offset);
        if (!imported.get(part)) {
            unpacked[part] =
                    connection.wire().importKey(packed.parts().get(part).remoteKey());
            imported.set(part);
            usedOn = connection;
        }
        lastTicket = ticket;
        transfer.remoteKey = unpacked[part];
        transfer.remoteAddress = addressIn(part, offset);
        transfer.remoteOffset = offset - starts[part];
        transfer.region = packed.region();
        transfer.regionOffset = offset;
    }

    /** Waits for operations that raced with this call, since the owner frees the region once all keys are closed. */
    @Override
    public void close() {
        Connection connection;
        long ticket;
        engine.lock();
        try {
            connection = closed ? null : usedOn;
            ticket = lastTicket;
            closed = true;
        } finally {
            engine.unlock();
        }
        if (connection != null && engine.drains(() -> connection.complete(ticket))) {
            release(connection.wire());
        }
    }

    private void release(PeerWire wire) {
        engine.lock();
        try {
            if (!engine.isStopped()) {
                imported.stream().forEach(part -> wire.releaseKey(unpacked[part]));
            }
        } finally {
            engine.unlock();
        }
    }

    private AccessRefusedException refused(String reason) {
        return new AccessRefusedException("cannot access PE " + pe + ": " + reason);
    }
}
