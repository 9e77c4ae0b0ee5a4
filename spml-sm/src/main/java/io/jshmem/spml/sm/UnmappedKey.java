package io.jshmem.spml.sm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.os.MemoryFaults;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.smsc.SingleCopy.PeerMemory;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spml.common.Request;
import java.lang.foreign.MemorySegment;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A neighbour's region that cannot be attached. Copies go by single copy if they can, and all else by request. */
final class UnmappedKey extends SmKey {
    private final Neighbour owner;
    private final RegionDescription key;

    // Opened at the first copy, since an endpoint may cost a round trip to the launcher.
    private volatile boolean opened;
    private @Nullable PeerMemory peerMemory;

    UnmappedKey(int pe, RegionDescription key, Neighbour owner) {
        super(pe, key.byteSize(), key.writable());
        this.owner = owner;
        this.key = key;
    }

    @Override
    void put(long offset, MemorySegment source) {
        check(offset, source.byteSize(), true);
        if (!copiedDirectly(offset, source, true)) {
            inChunks(Request.put(0), offset, source.byteSize(), null, (slot, done) -> fill(slot.data(), source, done));
        }
    }

    @Override
    void get(long offset, MemorySegment destination) {
        check(offset, destination.byteSize(), false);
        if (!copiedDirectly(offset, destination, false)) {
            inChunks(Request.get(0), offset, destination.byteSize(), destination, (_, _) -> {});
        }
    }

    @Override
    long atomic(long offset, AtomicOp op, int width, long operand, long comparand) {
        check(offset, width, op != AtomicOp.READ);
        NumberType type = width == Long.BYTES ? NumberType.INT64 : NumberType.INT32;
        return owner.request(
                slot -> {
                    slot.address(Request.atomic(op, width, true), key.regionId(), offset);
                    type.store(slot.memory(), Slot.PAYLOAD, operand);
                    type.store(slot.memory(), Slot.PAYLOAD + width, comparand);
                },
                slot -> type.load(slot.memory(), Slot.PAYLOAD));
    }

    @Override
    void update(long code, long offset, MemorySegment operands, MemorySegment comparands, @Nullable MemorySegment old) {
        check(offset, operands.byteSize(), true);
        inChunks(code, offset, operands.byteSize(), old, (slot, done) -> {
            fill(slot.data(), operands, done);
            if (hasComparands(code)) {
                fill(slot.comparands(), comparands, done);
            }
        });
    }

    private static boolean hasComparands(long code) {
        return Request.dataBytes(code) > Request.length(code);
    }

    /** One request for each slot's worth. {@code fill} gets the bytes done so far, and answers go to {@code into}. */
    private void inChunks(
            long code, long offset, long length, @Nullable MemorySegment into, ObjLongConsumer<Slot> fill) {
        int chunk = hasComparands(code) ? Slot.PAYLOAD_BYTES / 2 : Slot.PAYLOAD_BYTES;
        for (long next = 0; next < length; next += chunk) {
            long done = next;
            int size = (int) Math.min(chunk, length - done);
            owner.request(
                    slot -> {
                        slot.address(Request.withLength(code, size), key.regionId(), offset + done);
                        fill.accept(slot, done);
                    },
                    slot -> {
                        if (into != null) {
                            MemorySegment.copy(slot.data(), JAVA_BYTE, 0, into, JAVA_BYTE, done, size);
                            MemoryFaults.raisePending();
                        }
                        return size;
                    });
        }
    }

    private static void fill(MemorySegment payload, MemorySegment source, long from) {
        MemorySegment.copy(source, JAVA_BYTE, from, payload, JAVA_BYTE, 0, payload.byteSize());
        MemoryFaults.raisePending();
    }

    private boolean copiedDirectly(long offset, MemorySegment local, boolean outward) {
        PeerMemory memory = opened ? peerMemory : open();
        if (memory == null) {
            return false;
        }
        try {
            owner.copy(memory, offset, local, outward);
            return true;
        } catch (AccessRefusedException _) {
            // Range and right were good, so the kernel cannot tell: the owner knows why, or the wait finds it dead.
            return false;
        }
    }

    private synchronized @Nullable PeerMemory open() {
        if (!opened) {
            peerMemory = owner.openForCopies(key.copyKey());
            opened = true;
        }
        return peerMemory;
    }

    @Override
    public synchronized void close() {
        revoke();
        if (peerMemory != null) {
            peerMemory.close();
        }
        opened = true;
    }
}
