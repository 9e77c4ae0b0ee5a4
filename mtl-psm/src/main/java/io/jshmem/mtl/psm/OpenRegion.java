package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.Region;
import io.jshmem.spi.spml.NumberType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** An entry of the region table. Its memory is touched only under its monitor, or while it is pinned. */
final class OpenRegion {
    private final long id;
    private final long key;
    private final Region memory;
    private final Rights rights;
    private final boolean pinnable;

    /** The only range, if there is just one. */
    private final @Nullable MemorySegment whole;

    private volatile boolean revoked;
    private int pins;

    /** The peers' completed accesses. Only the holder of the hub's lock adds; anyone may read. */
    private final AtomicLong reads = new AtomicLong();

    private final AtomicLong writes = new AtomicLong();
    private final AtomicLong atomics = new AtomicLong();

    /** {@code pinnable} memory stays mapped until its registration is closed, whatever the program does. */
    OpenRegion(long id, long key, List<MemorySegment> ranges, Rights rights, boolean pinnable) {
        this.id = id;
        this.key = key;
        this.rights = rights;
        this.pinnable = pinnable;
        memory = Region.ofWindow(key, normalise(ranges), rights.include(Rights.WRITE));
        whole = memory.parts().size() == 1 ? memory.parts().getFirst() : null;
    }

    /** Drops empty ranges and joins those that follow on in memory. Their order stays, as offsets count through it. */
    private static List<MemorySegment> normalise(List<MemorySegment> ranges) {
        List<MemorySegment> normal = new ArrayList<>();
        for (MemorySegment range : ranges) {
            if (!normal.isEmpty() && continues(normal.getLast(), range)) {
                MemorySegment before = normal.removeLast();
                normal.add(before.reinterpret(before.byteSize() + range.byteSize()));
            } else if (range.byteSize() > 0) {
                normal.add(range);
            }
        }
        return normal;
    }

    private static boolean continues(MemorySegment first, MemorySegment second) {
        return first.address() + first.byteSize() == second.address()
                && first.scope().equals(second.scope())
                && first.isReadOnly() == second.isReadOnly();
    }

    long id() {
        return id;
    }

    void count(Kind kind) {
        AtomicLong total = kind.isAtomic() ? atomics : kind.fetches() ? reads : writes;
        total.setOpaque(total.getPlain() + 1);
    }

    Map<String, Long> counters() {
        String prefix = "region." + id;
        return Map.of(
                prefix + ".reads", reads.get(), prefix + ".writes", writes.get(), prefix + ".atomics", atomics.get());
    }

    long key() {
        return key;
    }

    List<MemorySegment> ranges() {
        return memory.parts();
    }

    void check(Rights needed, long offset, long length) {
        if (!rights.include(needed)) {
            boolean unreadable = needed.include(Rights.READ) && !rights.include(Rights.READ);
            throw new AccessRefusedException("region " + key + " may not be " + (unreadable ? "read" : "written"));
        }
        if (offset < 0 || length < 0 || length > memory.byteSize() - offset) {
            throw new AccessRefusedException(length + " bytes at offset " + offset + " do not lie within the "
                    + memory.byteSize() + " bytes of region " + key);
        }
    }

    /** For a range that has passed {@link #check}. */
    void checkElements(long offset, long length, int width) {
        if (whole != null) {
            requireAligned(whole.address() + offset, length, offset, width);
        } else {
            memory.forEachPiece(
                    offset,
                    length,
                    (piece, done) -> requireAligned(piece.address(), piece.byteSize(), offset + done, width));
        }
    }

    private void requireAligned(long address, long length, long offset, int width) {
        if (((address | length) & (width - 1)) != 0) {
            throw new AccessRefusedException("the elements of " + width + " bytes from offset " + offset + " of region "
                    + key + " are not aligned and whole");
        }
    }

    synchronized void read(long offset, MemorySegment destination) {
        requireOpen();
        if (whole != null) {
            MemorySegment.copy(whole, offset, destination, 0, destination.byteSize());
        } else {
            memory.read(offset, destination);
        }
    }

    /** The commonest read, without the set-up of a copy. */
    synchronized long readWord(long offset) {
        if (whole == null) {
            long[] word = new long[1];
            read(offset, MemorySegment.ofArray(word));
            return word[0];
        }
        requireOpen();
        return whole.get(JAVA_LONG_UNALIGNED, offset);
    }

    synchronized void write(long offset, MemorySegment source) {
        requireOpen();
        if (whole != null) {
            MemorySegment.copy(source, 0, whole, offset, source.byteSize());
        } else {
            memory.write(offset, source);
        }
    }

    /** Applies one message of an atomic. {@code old} is null if nobody wants the old elements. */
    synchronized void update(Chunk request, MemorySegment operands, @Nullable MemorySegment old) {
        requireOpen();
        NumberType type = request.operation().type();
        Operator operator = request.operation().operator();
        for (int at = 0; at < request.length(); at += type.width()) {
            long operand = operator == Operator.READ ? 0 : type.load(operands, at);
            long comparand = operator == Operator.COMPARE_SWAP ? type.load(operands, (long) request.length() + at) : 0;
            long before = operator.apply(slice(request.offset() + at, type.width()), type, operand, comparand);
            if (old != null) {
                type.store(old, at, before);
            }
        }
    }

    synchronized void signal(long offset, Operator operator, long immediate) {
        requireOpen();
        var _ = operator.apply(slice(offset, Long.BYTES), NumberType.INT64, immediate, 0);
    }

    private MemorySegment slice(long offset, long length) {
        return whole != null ? whole.asSlice(offset, length) : memory.slice(offset, length);
    }

    /** Lends a range to the library until {@link #unpin}, or returns null if its data must go through a buffer. */
    synchronized @Nullable MemorySegment pin(long offset, long length) {
        if (!pinnable || revoked || whole == null) {
            return null;
        }
        pins++;
        return whole.asSlice(offset, length);
    }

    /** Pins a local buffer, if it lies in this region. */
    boolean pinAround(MemorySegment local) {
        if (whole == null || !local.isNative()) {
            return false;
        }
        long offset = local.address() - whole.address();
        return offset >= 0 && offset <= whole.byteSize() - local.byteSize() && pin(offset, local.byteSize()) != null;
    }

    synchronized void unpin() {
        pins--;
    }

    synchronized boolean isPinned() {
        return pins > 0;
    }

    /** Waits for an access under way, and refuses all later ones. */
    synchronized void revoke() {
        revoked = true;
    }

    boolean isRevoked() {
        return revoked;
    }

    private void requireOpen() {
        if (revoked) {
            throw new AccessRefusedException("region " + key + " has been freed");
        }
    }
}
