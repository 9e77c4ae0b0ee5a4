package io.jshmem.spml.tcp;

import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The frames that a connection has not yet handed to the kernel. The connection's monitor guards it. */
final class SendQueue {
    private final BufferPool pool;
    private final ArrayDeque<Buffer> full = new ArrayDeque<>(0);
    private @Nullable Buffer last;
    private int queued;

    SendQueue(BufferPool pool) {
        this.pool = pool;
    }

    int queuedBytes() {
        return queued;
    }

    /** A buffer with room for a frame at its {@code end}. The caller writes the body, and may then {@link #commit}. */
    Buffer claim(int bodyLength) {
        Buffer buffer = last;
        int size = Frame.size(bodyLength);
        return buffer != null && buffer.capacity - buffer.end >= size ? buffer : extend(size);
    }

    private Buffer extend(int size) {
        Buffer fresh = pool.take(Math.clamp(queued, size, BufferPool.LARGEST));
        if (last != null && last.end > 0) {
            full.add(last);
        } else if (last != null) {
            pool.give(last);
        }
        last = fresh;
        return fresh;
    }

    void commit(Buffer claimed, int tag, int bodyLength) {
        claimed.bytes.putInt(claimed.end, tag).putInt(claimed.end + Integer.BYTES, bodyLength);
        int size = Frame.size(bodyLength);
        claimed.end += size;
        queued += size;
    }

    /** Writes as much as the kernel takes. */
    void flush(WritableByteChannel socket) throws IOException {
        while (!full.isEmpty()) {
            if (!write(full.element(), socket)) {
                return;
            }
            pool.give(full.remove());
        }
        Buffer buffer = last;
        if (buffer != null && write(buffer, socket)) {
            buffer.start = 0;
            buffer.end = 0;
            if (pool.isTight()) {
                last = null;
                pool.give(buffer);
            }
        }
    }

    private boolean write(Buffer buffer, WritableByteChannel socket) throws IOException {
        int written = socket.write(buffer.window(buffer.start, buffer.end));
        buffer.start += written;
        queued -= written;
        return buffer.start == buffer.end;
    }
}
