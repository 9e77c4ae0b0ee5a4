package io.jshmem.sshmem.mmap;

import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A segment that this process created. */
final class MmapSegment implements SharedSegment {
    /** The open segments of all PEs in this process, by nonce. Guarded by itself. */
    private static final Map<Long, Mapping> IN_THIS_PROCESS = new HashMap<>();

    private final BackingFile file;
    private final Attachment own;
    private final PageBacker backer;
    private boolean named;
    private boolean closed;

    /** Takes over the file, and closes it on failure. */
    MmapSegment(BackingFile file, @Nullable HugePages hugePages) {
        this.file = file;
        Mapping mapping;
        try {
            mapping = new Mapping(file);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
        own = mapping.forOwner();
        backer = new PageBacker(file, own.memory().address(), hugePages);
        named = file.named();
        synchronized (IN_THIS_PROCESS) {
            IN_THIS_PROCESS.put(file.key().nonce(), mapping);
        }
    }

    static Attachment attach(SegmentKey key) {
        synchronized (IN_THIS_PROCESS) {
            Mapping mapping = IN_THIS_PROCESS.get(key.nonce());
            if (mapping != null) {
                return mapping.forNeighbour();
            }
        }
        try (BackingFile opened = BackingFile.open(key)) {
            return new Mapping(opened).forNeighbour();
        }
    }

    @Override
    public MemorySegment memory() {
        return own.memory();
    }

    @Override
    public Optional<byte[]> key() {
        return Optional.of(file.key().pack());
    }

    @Override
    public synchronized void commit(long offset, long length) {
        Objects.checkFromIndexSize(offset, length, file.key().byteSize());
        if (closed) {
            throw new IllegalStateException("the segment is closed");
        }
        backer.back(offset, length);
    }

    @Override
    public synchronized boolean hasName() {
        return named;
    }

    @Override
    public synchronized void removeName() {
        if (named) {
            named = false;
            file.removeName();
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        named = false;
        synchronized (IN_THIS_PROCESS) {
            IN_THIS_PROCESS.remove(file.key().nonce());
        }
        file.close();
        own.close();
    }

    synchronized boolean isClosed() {
        return closed;
    }
}
