package io.jshmem.spml.ucx;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.spml.RemoteKey;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A peer's region. The target checks nothing, so every access is checked here. UCX sees the key at its first use. */
final class UcxKey implements RemoteKey {
    private final Worker worker;
    private final int pe;
    private final PackedKey packed;
    private final long[] starts;

    /** A {@code ucp_rkey_h} for each part, or 0. The worker's lock guards it and the fields below. */
    private final long[] unpacked;

    private @Nullable Endpoint usedOn;
    private long lastTicket;
    private boolean closed;

    UcxKey(Worker worker, int pe, PackedKey packed) {
        this.worker = worker;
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
        long byteSize = starts[unpacked.length];
        if (offset < 0 || length > byteSize - offset) {
            throw refused(length + " bytes at offset " + offset + " lie outside its region of " + byteSize + " bytes");
        }
        if (write && !packed.writable()) {
            throw refused("its region is read-only");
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

    long addressIn(int part, long offset) {
        return packed.parts().get(part).address() + offset - starts[part];
    }

    /** UCX's key to a part, for the operation that gets {@code ticket}. The caller holds the worker's lock. */
    long use(Endpoint endpoint, int part, long ticket) {
        if (closed) {
            throw refused("the key to its region has been released");
        }
        if (unpacked[part] == 0) {
            unpacked[part] = endpoint.unpackKey(packed.parts().get(part).remoteKey());
            usedOn = endpoint;
        }
        lastTicket = ticket;
        return unpacked[part];
    }

    /** Waits for operations that raced with this call, since the owner frees the region once all keys are closed. */
    @Override
    public void close() {
        Endpoint endpoint;
        long ticket;
        worker.lock();
        try {
            endpoint = closed ? null : usedOn;
            ticket = lastTicket;
            closed = true;
        } finally {
            worker.unlock();
        }
        if (endpoint != null && worker.drains(() -> endpoint.complete(ticket))) {
            endpoint.destroyKeys(unpacked);
        }
    }

    private AccessRefusedException refused(String reason) {
        return new AccessRefusedException("cannot access PE " + pe + ": " + reason);
    }
}
