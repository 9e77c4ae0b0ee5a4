package io.jshmem.runtime.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.os.BulkCopy;
import io.jshmem.os.MemoryFaults;
import io.jshmem.runtime.team.Signature;
import io.jshmem.spi.Region;
import java.lang.foreign.MemorySegment;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A stretch of symmetric memory, as the code that serves all element types sees an array. Callers have checked ranges.
 *
 * @param offset from the start of the storage's segment
 * @param local this PE's copy, if the storage is in one piece
 * @param start a hash of which array it is, of which type and from which index
 */
public record Span(Storage storage, Element type, long offset, long length, MemorySegment local, long start) {
    public static Span of(Storage storage, Element type, long offset, long length) {
        MemorySegment local = storage.plainReads && length > 0
                ? storage.region().slice(offset, length * type.width())
                : MemorySegment.NULL;
        long start = Signature.mix(Signature.mix(storage.id(), type.signature()), offset);
        return new Span(storage, type, offset, length, local, start);
    }

    public long byteSize() {
        return length * type.width();
    }

    /** The bits of the local element {@code at} bytes in. */
    public long load(long at) {
        return storage.plainReads ? type.load(local, at) : type.load(element(at), 0);
    }

    public void store(long at, long bits) {
        if (storage.plainReads) {
            type.store(local, at, bits);
        } else {
            type.store(element(at), 0, bits);
        }
    }

    /** One element of a storage in any number of pieces. */
    public MemorySegment element(long at) {
        return storage.region().slice(offset + at, type.width());
    }

    public void read(long at, MemorySegment destination) {
        forEachPiece(
                at,
                destination.byteSize(),
                (piece, done) -> BulkCopy.copy(piece, 0, destination, done, piece.byteSize()));
    }

    public void write(long at, MemorySegment source) {
        forEachPiece(at, source.byteSize(), (piece, done) -> BulkCopy.copy(source, done, piece, 0, piece.byteSize()));
    }

    /** Writes {@code bytes} of {@code source}, from its offset {@code from} on. */
    public void write(long at, MemorySegment source, long from, long bytes) {
        if (storage.plainReads) {
            BulkCopy.copy(source, from, local, at, bytes);
        } else {
            write(at, source.asSlice(from, bytes));
        }
    }

    public void forEachPiece(long at, long bytes, Region.PieceConsumer consumer) {
        storage.region().forEachPiece(offset + at, bytes, consumer);
    }

    public void fill(long bits) {
        forEachPiece(0, byteSize(), (piece, _) -> {
            if (bits == 0 || type.width() == 1) {
                piece.fill((byte) bits);
                return;
            }
            type.store(piece, 0, bits);
            for (long done = type.width(); done < piece.byteSize(); done *= 2) {
                MemorySegment.copy(
                        piece, JAVA_BYTE, 0, piece, JAVA_BYTE, done, Math.min(done, piece.byteSize() - done));
            }
        });
        if (storage.segment().isWindow()) {
            MemoryFaults.raisePending();
        }
    }

    public boolean startsWith(Span other) {
        return storage.equals(other.storage) && offset == other.offset;
    }

    public boolean contains(Span other) {
        return storage.equals(other.storage)
                && other.offset >= offset
                && other.offset + other.byteSize() <= offset + byteSize();
    }

    /** Whether the two lie in different windows, and yet have some of this PE's memory in common. */
    public boolean aliases(Span other) {
        if (storage.equals(other.storage)
                || !storage.segment().isWindow()
                || !other.storage.segment().isWindow()) {
            return false;
        }
        NavigableMap<Long, Long> endsByStart = new TreeMap<>();
        forEachPiece(
                0,
                byteSize(),
                (piece, _) -> endsByStart.merge(piece.address(), piece.address() + piece.byteSize(), Math::max));
        boolean[] found = {false};
        other.forEachPiece(0, other.byteSize(), (piece, _) -> {
            var before = endsByStart.lowerEntry(piece.address() + piece.byteSize());
            found[0] |= before != null && before.getValue() > piece.address();
        });
        return found[0];
    }

    public boolean overlaps(Span other) {
        return storage.equals(other.storage)
                && Math.max(offset, other.offset) < Math.min(offset + byteSize(), other.offset + other.byteSize());
    }
}
