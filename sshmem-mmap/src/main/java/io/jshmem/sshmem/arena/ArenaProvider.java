package io.jshmem.sshmem.arena;

import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SharedSegment;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;

/** Creates segments that the other PEs of this JVM can attach. */
final class ArenaProvider implements MemoryProvider {
    private final List<ArenaSegment> segments = new ArrayList<>();

    @Inject
    ArenaProvider() {}

    @Override
    public synchronized SharedSegment create(long byteSize) {
        if (byteSize <= 0) {
            throw new IllegalArgumentException("cannot create a segment of " + byteSize + " bytes");
        }
        segments.removeIf(ArenaSegment::isClosed);
        segments.add(ArenaSegment.create(byteSize));
        return segments.getLast();
    }

    @Override
    public Attachment attach(byte[] key) {
        return ArenaSegment.attach(key);
    }

    @Override
    public synchronized void close() {
        while (!segments.isEmpty()) {
            segments.removeLast().close();
        }
    }
}
