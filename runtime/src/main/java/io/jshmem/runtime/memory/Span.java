package io.jshmem.runtime.memory;

import io.jshmem.os.BulkCopy;
import io.jshmem.spi.Region;
import java.lang.foreign.MemorySegment;

/**
 * A stretch of symmetric memory, as the code that serves all element types sees an array. Callers have checked ranges.
 *
 * @param offset from the start of the storage's segment
 */
public record Span(Storage storage, Element type, long offset, long byteSize) {
    public long length() {
        return byteSize / type.width();
    }

    /** The bits of the local element {@code at} bytes in. */
    public long load(long at) {
        return type.load(storage.region().slice(offset + at, type.width()), 0);
    }

    public void store(long at, long bits) {
        type.store(storage.region().slice(offset + at, type.width()), 0, bits);
    }

    public void read(long at, MemorySegment destination) {
        forEachPiece(at, destination.byteSize(), (piece, done) -> BulkCopy.copy(piece, 0, destination, done, piece.byteSize()));
    }

    public void write(long at, MemorySegment source) {
        forEachPiece(at, source.byteSize(), (piece, done) -> BulkCopy.copy(source, done, piece, 0, piece.byteSize()));
    }

    public void forEachPiece(long at, long bytes, Region.PieceConsumer consumer) {
        storage.region().forEachPiece(offset + at, bytes, consumer);
    }

    public boolean startsWith(Span other) {
        return storage.equals(other.storage) && offset == other.offset;
    }

    public boolean overlaps(Span other) {
        return storage.equals(other.storage)
                && Math.max(offset, other.offset) < Math.min(offset + byteSize, other.offset + other.byteSize);
    }
}
