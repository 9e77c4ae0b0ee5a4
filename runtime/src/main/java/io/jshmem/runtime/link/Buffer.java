package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.os.BulkCopy;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Bytes to send or to receive into, wherever they lie. Places and counts are in bytes, and cover whole elements. */
public abstract class Buffer {
    /** Forgets what is written, and has nothing to read. */
    public static final Buffer NOWHERE = new Buffer() {
        @Override
        public void read(long at, MemorySegment to, long toAt, long count) {}

        @Override
        public void write(long at, MemorySegment from, long fromAt, long count) {}
    };

    private static final int BOUNCE_BYTES = 64 << 10;

    /** {@code memory} must outlast its use, and may not be a file that can be cut. */
    public static Buffer of(MemorySegment memory) {
        return new OfSegment(memory);
    }

    public abstract void read(long at, MemorySegment to, long toAt, long count);

    public abstract void write(long at, MemorySegment from, long fromAt, long count);

    /** The bits of an element of 8 bytes. */
    public long getWord(long at) {
        long[] word = new long[1];
        read(at, MemorySegment.ofArray(word), 0, Long.BYTES);
        return word[0];
    }

    public void putWord(long at, long bits) {
        write(at, MemorySegment.ofArray(new long[] {bits}), 0, Long.BYTES);
    }

    /** All the bytes, if others may copy them directly. */
    public @Nullable MemorySegment segment() {
        return null;
    }

    public void copyFrom(long at, Buffer source, long sourceAt, long count) {
        if (count == 0) {
            return;
        }
        MemorySegment ours = segment();
        MemorySegment theirs = ours == null ? source.segment() : null;
        if (ours != null) {
            source.read(sourceAt, ours, at, count);
        } else if (theirs != null) {
            write(at, theirs, sourceAt, count);
        } else {
            MemorySegment bounce = MemorySegment.ofArray(new byte[(int) Math.min(count, BOUNCE_BYTES)]);
            for (long done = 0; done < count; done += BOUNCE_BYTES) {
                source.read(sourceAt + done, bounce, 0, Math.min(BOUNCE_BYTES, count - done));
                write(at + done, bounce, 0, Math.min(BOUNCE_BYTES, count - done));
            }
        }
    }

    private static final class OfSegment extends Buffer {
        private final MemorySegment memory;

        private OfSegment(MemorySegment memory) {
            this.memory = memory;
        }

        @Override
        public void read(long at, MemorySegment to, long toAt, long count) {
            BulkCopy.copy(memory, at, to, toAt, count);
        }

        @Override
        public void write(long at, MemorySegment from, long fromAt, long count) {
            BulkCopy.copy(from, fromAt, memory, at, count);
        }

        @Override
        public long getWord(long at) {
            return memory.get(JAVA_LONG_UNALIGNED, at);
        }

        @Override
        public void putWord(long at, long bits) {
            memory.set(JAVA_LONG_UNALIGNED, at, bits);
        }

        @Override
        public MemorySegment segment() {
            return memory;
        }
    }
}
