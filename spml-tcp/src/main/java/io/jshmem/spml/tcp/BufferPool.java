package io.jshmem.spml.tcp;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;

/**
 * The buffers of all connections, in sizes that double. While few are out, a connection keeps its own and never comes
 * here. Once the pool {@link #isTight}, it holds one only for bytes that are under way, so that a PE's memory does not
 * grow with the number of its peers.
 */
final class BufferPool {
    private static final int SMALLEST = 1 << 10;
    private static final int SIZES = 9;

    /** Room for headers, so that data of a power of two do not take the next size. */
    private static final int SLACK = 512;

    private static final long TIGHT_BYTES = 4 << 20;
    static final int LARGEST = (SMALLEST << (SIZES - 1)) + SLACK;

    @SuppressWarnings("MustBeClosedChecker") // close() does.
    private final Arena arena = Arena.ofShared();

    private final List<ArrayDeque<Buffer>> spare =
            Stream.generate(ArrayDeque<Buffer>::new).limit(SIZES).toList();
    private long allocated;
    private long lent;
    private volatile boolean tight;

    /** The capacity of the buffer that {@link #take} gives for so many bytes. */
    static int capacityFor(int bytes) {
        return (SMALLEST << sizeClass(bytes)) + SLACK;
    }

    private static int sizeClass(int bytes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes - SLACK - 1, 0) / SMALLEST);
    }

    synchronized Buffer take(int bytes) {
        Buffer buffer = spare.get(sizeClass(bytes)).pollLast();
        if (buffer == null) {
            buffer = new Buffer(arena.allocate(capacityFor(bytes), 64));
            allocated += buffer.capacity;
        }
        lent += buffer.capacity;
        // It stays tight, since a PE that has been this busy is likely to be so again.
        if (lent > TIGHT_BYTES) {
            tight = true;
        }
        return buffer;
    }

    synchronized void give(Buffer buffer) {
        buffer.start = 0;
        buffer.end = 0;
        lent -= buffer.capacity;
        spare.get(sizeClass(buffer.capacity)).add(buffer);
    }

    boolean isTight() {
        return tight;
    }

    synchronized long allocatedBytes() {
        return allocated;
    }

    /** No thread uses a buffer any more. */
    synchronized void close() {
        if (arena.scope().isAlive()) {
            arena.close();
        }
    }
}
