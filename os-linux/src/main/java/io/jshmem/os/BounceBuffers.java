package io.jshmem.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Lets a system call copy to or from memory on the Java heap, which the collector may move. */
public final class BounceBuffers {
    /** Small enough to stay in the second-level cache between the two copies. */
    private static final long BUFFER_BYTES = 256 << 10;

    private static final BlockingQueue<MemorySegment> SPARE =
            new ArrayBlockingQueue<>(2 * Runtime.getRuntime().availableProcessors());

    /** Moves a piece of native memory, which starts {@code done} bytes into the whole. */
    @FunctionalInterface
    public interface Mover {
        /** Moves all of the piece, or throws. */
        void move(MemorySegment piece, long done);
    }

    private BounceBuffers() {}

    /** Has {@code mover} read {@code local} if {@code outward}, else fill it. Native memory goes as it is. */
    public static void transfer(MemorySegment local, boolean outward, Mover mover) {
        if (!outward && local.isReadOnly()) {
            throw new IllegalArgumentException("the destination is read-only");
        }
        if (local.byteSize() == 0) {
            return;
        }
        if (local.isNative()) {
            mover.move(local, 0);
            return;
        }
        MemorySegment spare = SPARE.poll();
        MemorySegment buffer = spare != null ? spare : Arena.ofAuto().allocate(BUFFER_BYTES, Mappings.PAGE_SIZE);
        for (long done = 0; done < local.byteSize(); done += BUFFER_BYTES) {
            MemorySegment piece = buffer.asSlice(0, Math.min(BUFFER_BYTES, local.byteSize() - done));
            if (outward) {
                MemorySegment.copy(local, JAVA_BYTE, done, piece, JAVA_BYTE, 0, piece.byteSize());
            }
            mover.move(piece, done);
            if (!outward) {
                MemorySegment.copy(piece, JAVA_BYTE, 0, local, JAVA_BYTE, done, piece.byteSize());
            }
        }
        var _ = SPARE.offer(buffer);
    }
}
