package io.jshmem.tck;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.Settings;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SharedSegment;
import jakarta.inject.Inject;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

final class FaultyProvider implements MemoryProvider {
    private final String fault;

    @Inject
    FaultyProvider(Settings settings) {
        fault = settings.getString("sshmem.faulty.fault");
    }

    @Override
    public SharedSegment create(long byteSize) {
        if (byteSize > 1 << 30) {
            throw new NoMemoryException("too large");
        }
        SharedSegment sound = Node.BARE.createHeap(byteSize);
        if (fault.equals("dirty")) {
            sound.memory().set(JAVA_BYTE, byteSize - 1, (byte) 1);
        }
        return new SharedSegment() {
            @Override
            public MemorySegment memory() {
                return sound.memory();
            }

            @Override
            public Optional<byte[]> key() {
                return sound.key();
            }

            @Override
            public void commit(long offset, long length) {
                if (fault.equals("commit-clears")) {
                    memory().asSlice(offset, length).fill((byte) 0);
                }
            }

            @Override
            public void close() {
                if (!fault.equals("stays-open")) {
                    sound.close();
                }
            }
        };
    }
}
