package io.jshmem.runtime.collective;

import io.jshmem.runtime.link.ArrayBuffer;
import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.memory.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * This member's bytes in a collective: a symmetric array, a Java array or a segment.
 *
 * @param span where the neighbours find them, if they are symmetric
 * @param identity a hash of all that the members must have in common, but the length
 */
public record Operand(
        Buffer buffer,
        long byteSize,
        Element type,
        @Nullable Span span,
        long identity) {
    public static Operand of(Span span) {
        Buffer buffer = span.storage().segment().isWindow() ? Guarded.of(span) : Buffer.of(span.local());
        return new Operand(buffer, span.byteSize(), span.type(), span, span.start());
    }

    public static Operand of(Object array, Element type) {
        ArrayBuffer buffer = ArrayBuffer.of(array);
        return new Operand(buffer, buffer.byteSize(), type, null, type.signature());
    }

    public static Operand of(MemorySegment segment) {
        return new Operand(Guarded.of(segment), segment.byteSize(), Element.BYTE, null, 0);
    }

    /** Every {@code stride}th element, {@code count} in all. */
    public static Operand strided(Span span, long stride, long count) {
        Buffer buffer = new Strided(span, stride);
        return new Operand(
                span.storage().segment().isWindow() ? new Guarded(buffer, null) : buffer,
                count * span.type().width(),
                span.type(),
                null,
                span.start() * 31 + stride);
    }

    long signature() {
        return identity + byteSize;
    }

    long elementsIn(long bytes) {
        return bytes / type.width();
    }

    private static final class Strided extends Buffer {
        private final Span span;
        private final long stride;

        Strided(Span span, long stride) {
            this.span = span;
            this.stride = stride;
        }

        @Override
        public void read(long at, MemorySegment to, long toAt, long count) {
            for (long done = 0; done < count; done += span.type().width()) {
                span.type().store(to, toAt + done, span.load((at + done) * stride));
            }
        }

        @Override
        public void write(long at, MemorySegment from, long fromAt, long count) {
            for (long done = 0; done < count; done += span.type().width()) {
                span.store((at + done) * stride, span.type().load(from, fromAt + done));
            }
        }
    }
}
