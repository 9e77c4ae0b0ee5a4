package io.jshmem.smsc.cma;

import io.jshmem.os.BounceBuffers;
import io.jshmem.os.CrossMemory;
import io.jshmem.os.Envelope;
import io.jshmem.os.Errno;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Region;
import io.jshmem.spi.smsc.SingleCopy.PeerMemory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.StampedLock;

/**
 * A region in another process.
 *
 * <pre>writable (1) | for each part: address (8), length (8)</pre>
 */
final class CmaMemory implements PeerMemory {
    private static final char FORMAT = 'c';

    private final int pe;
    private final int pid;
    private final LongAdder bytes;

    /** Its parts are addresses of the other process: good for arithmetic, and never to be read here. */
    private final Region remote;

    /** Closing waits for copies under way, since the owner may free the memory next. */
    private final StampedLock inUse = new StampedLock();

    private boolean closed;

    static byte[] pack(Region region) {
        ByteBuffer out =
                Envelope.start(FORMAT, 1 + 2 * Long.BYTES * region.parts().size());
        out.put((byte) (region.writable() ? 1 : 0));
        for (MemorySegment part : region.parts()) {
            out.putLong(part.address()).putLong(part.byteSize());
        }
        return Envelope.seal(out);
    }

    CmaMemory(int pe, int pid, byte[] packed, LongAdder bytes) {
        this.pe = pe;
        this.pid = pid;
        this.bytes = bytes;
        ByteBuffer in = Envelope.open(FORMAT, packed)
                .orElseThrow(() -> new ComponentException(
                        "the cma key of PE " + pe + " is damaged, or from another version of jshmem"));
        boolean writable = in.get() != 0;
        List<MemorySegment> parts = new ArrayList<>();
        while (in.hasRemaining()) {
            parts.add(MemorySegment.ofAddress(in.getLong()).reinterpret(in.getLong()));
        }
        remote = Region.ofWindow(0, parts, writable);
    }

    @Override
    public void copyTo(long offset, MemorySegment source) {
        if (!remote.writable()) {
            throw refused("its region is read-only");
        }
        copy(offset, source, true);
    }

    @Override
    public void copyFrom(long offset, MemorySegment destination) {
        copy(offset, destination, false);
    }

    private void copy(long offset, MemorySegment local, boolean outward) {
        if (offset < 0 || local.byteSize() > remote.byteSize() - offset) {
            throw refused(local.byteSize() + " bytes at offset " + offset + " pass the end of its region, "
                    + remote.byteSize());
        }
        long stamp = inUse.readLock();
        try {
            if (closed) {
                throw refused("the key is closed");
            }
            BounceBuffers.transfer(local, outward, (piece, done) -> copyNative(offset + done, piece, outward));
        } finally {
            inUse.unlockRead(stamp);
        }
        bytes.add(local.byteSize());
    }

    private void copyNative(long offset, MemorySegment local, boolean outward) {
        remote.forEachPiece(offset, local.byteSize(), (part, before) -> {
            // One call moves less than 2 GiB, and stops short at a page that it cannot reach.
            for (long done = 0; done < part.byteSize(); ) {
                MemorySegment rest = local.asSlice(before + done, part.byteSize() - done);
                long moved = CrossMemory.copy(pid, part.address() + done, rest, outward);
                if (moved == 0 || moved == -Errno.EFAULT) {
                    throw refused("the kernel cannot reach the memory at offset " + (offset + before + done));
                }
                if (moved < 0) {
                    throw Beacon.failure(pe, outward, moved);
                }
                done += moved;
            }
        });
    }

    private AccessRefusedException refused(String reason) {
        return new AccessRefusedException("cannot copy with PE " + pe + " by cma: " + reason);
    }

    @Override
    public void close() {
        long stamp = inUse.writeLock();
        closed = true;
        inUse.unlockWrite(stamp);
    }
}
