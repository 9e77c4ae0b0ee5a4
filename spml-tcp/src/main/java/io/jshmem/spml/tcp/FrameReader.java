package io.jshmem.spml.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** Cuts a connection's bytes into whole frames, which its handler reads where they lie. One thread at a time. */
final class FrameReader {
    /** After a frame this long the next is likely to be long too, and moving its start would cost more than a read. */
    private static final int LONG_FRAME = 32 << 10;

    interface Handler {
        void frame(int tag, Buffer buffer, int body, int length) throws ProtocolException;
    }

    private final BufferPool pool;
    private final Handler handler;

    /** Starts with the frame that has not arrived whole, if there is one. */
    private @Nullable Buffer buffer;

    private int readLimit;

    /** How much to read at once. It grows with the traffic, so that a peer that only sends short frames costs little. */
    private int usualBytes = 4 << 10;

    /** Counts reads that brought bytes. The failure detector may see a stale value, which only makes it look again. */
    private int reads;

    FrameReader(BufferPool pool, Handler handler) {
        this.pool = pool;
        this.handler = handler;
    }

    int reads() {
        return reads;
    }

    /** Reads once, and says whether anything but heartbeats came. */
    boolean poll(ReadableByteChannel socket) throws IOException {
        Buffer in = buffer;
        if (in == null) {
            in = pool.take(usualBytes);
            buffer = in;
            readLimit = in.capacity;
        }
        int count = socket.read(in.window(in.end, readLimit));
        if (count > 0) {
            reads++;
            in.end += count;
            if (in.end == in.capacity) {
                usualBytes = Math.min(4 * usualBytes, BufferPool.LARGEST);
            }
            return parse(in);
        }
        if (count < 0) {
            throw new EOFException("the other end closed it");
        }
        if (in.end == 0 && pool.isTight()) {
            release(in);
        }
        return false;
    }

    private boolean parse(Buffer in) throws ProtocolException {
        boolean worked = false;
        int at = 0;
        while (in.end - at >= Frame.HEADER_BYTES) {
            int tag = in.bytes.getInt(at);
            int length = in.bytes.getInt(at + Integer.BYTES);
            if (length < 0 || length > Frame.LONGEST_BODY) {
                throw new ProtocolException("it sent a frame of " + length + " bytes");
            }
            int size = Frame.size(length);
            if (in.end - at < size) {
                keep(in, at, size);
                return true;
            }
            if (tag != Frame.HEARTBEAT) {
                handler.frame(tag, in, at + Frame.HEADER_BYTES, length);
                worked = true;
            }
            at += size;
        }
        if (at < in.end) {
            keep(in, at, Frame.HEADER_BYTES);
        } else if (pool.isTight() || in.capacity < usualBytes) {
            release(in);
        } else {
            in.end = 0;
            readLimit = in.capacity;
        }
        return worked;
    }

    /** Moves the start of a frame of {@code size} bytes to the start of a buffer that can hold the rest. */
    private void keep(Buffer in, int at, int size) {
        int rest = in.end - at;
        // When memory is tight, a frame that is slow to come holds no more than it needs.
        int wanted = pool.isTight() ? size : Math.max(size, Math.max(usualBytes, in.capacity));
        Buffer next = BufferPool.capacityFor(wanted) == in.capacity ? in : pool.take(wanted);
        if (at > 0 || next != in) {
            MemorySegment.copy(in.memory, JAVA_BYTE, at, next.memory, JAVA_BYTE, 0, rest);
        }
        if (next != in) {
            pool.give(in);
        }
        next.end = rest;
        buffer = next;
        readLimit = size < LONG_FRAME ? next.capacity : Math.min(size + Frame.HEADER_BYTES, next.capacity);
    }

    private void release(Buffer in) {
        buffer = null;
        pool.give(in);
    }
}
