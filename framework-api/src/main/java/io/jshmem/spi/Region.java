package io.jshmem.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Local memory to open to peers: a heap segment or a window. Its parts read as one range, which offsets count through.
 * The memory stays valid until its registration is closed.
 */
public final class Region {
    private final long id;
    private final List<MemorySegment> parts;
    private final long[] starts;
    private final boolean writable;
    private final Optional<SharedSegment> backing;

    /** Receives the pieces of a range, in order. */
    @FunctionalInterface
    public interface PieceConsumer {
        /** {@code piece} starts {@code done} bytes into the range. */
        void accept(MemorySegment piece, long done);
    }

    private Region(long id, List<MemorySegment> parts, boolean writable, Optional<SharedSegment> backing) {
        this.id = id;
        this.parts = parts.stream().filter(part -> part.byteSize() > 0).toList();
        this.writable = writable;
        this.backing = backing;
        starts = new long[this.parts.size() + 1];
        for (int i = 0; i < this.parts.size(); i++) {
            starts[i + 1] = Math.addExact(starts[i], this.parts.get(i).byteSize());
        }
    }

    /** A segment of the symmetric heap. */
    public static Region ofHeap(long id, SharedSegment segment) {
        return new Region(id, List.of(segment.memory()), true, Optional.of(segment));
    }

    /** Native memory that the program owns, in any number of parts, none too. */
    public static Region ofWindow(long id, List<MemorySegment> parts, boolean writable) {
        return new Region(id, parts, writable, Optional.empty());
    }

    /** A number from 0 up that every PE gives its side of this region, and no other region of the job. */
    public long id() {
        return id;
    }

    /** The parts that are not empty. An atomic never straddles two. */
    public List<MemorySegment> parts() {
        return parts;
    }

    /** The length of all parts together. */
    public long byteSize() {
        return starts[parts.size()];
    }

    /** Whether peers may write; they may always read. A region that is not writable may be mapped read-only. */
    public boolean writable() {
        return writable;
    }

    /** The provider's segment, for the heap. */
    public Optional<SharedSegment> backing() {
        return backing;
    }

    /** Cuts a range at the borders of the parts. A range out of bounds throws before the first piece. */
    public void forEachPiece(long offset, long length, PieceConsumer consumer) {
        Objects.checkFromIndexSize(offset, length, byteSize());
        long done = 0;
        for (int part = partAt(offset); done < length; part++) {
            long from = offset + done - starts[part];
            long size = Math.min(length - done, parts.get(part).byteSize() - from);
            consumer.accept(parts.get(part).asSlice(from, size), done);
            done += size;
        }
    }

    /** A range, not empty, that lies within one part. */
    public MemorySegment slice(long offset, long length) {
        int part = partAt(Objects.checkIndex(offset, byteSize()));
        return parts.get(part).asSlice(offset - starts[part], length);
    }

    /** Fills {@code destination} from {@code offset} on. */
    public void read(long offset, MemorySegment destination) {
        forEachPiece(
                offset,
                destination.byteSize(),
                (piece, done) ->
                        MemorySegment.copy(piece, JAVA_BYTE, 0, destination, JAVA_BYTE, done, piece.byteSize()));
    }

    /** Copies {@code source} to {@code offset}. The caller checks {@link #writable()}. */
    public void write(long offset, MemorySegment source) {
        forEachPiece(
                offset,
                source.byteSize(),
                (piece, done) -> MemorySegment.copy(source, JAVA_BYTE, done, piece, JAVA_BYTE, 0, piece.byteSize()));
    }

    private int partAt(long offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found : -found - 2;
    }
}
