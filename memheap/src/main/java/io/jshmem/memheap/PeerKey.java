package io.jshmem.memheap;

import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One PE's side of one segment, unpacked.
 *
 * @param pe the owner
 * @param regionId the same on every PE
 * @param byteSize the length there
 * @param grain the widest element, up to 8 bytes, for which the memory there is aligned and whole
 * @param data the key of the transport that serves this PE
 * @param atomics the key of the transport that carries atomics, mostly the same
 * @param memory the memory itself, if loads and stores reach it
 */
public record PeerKey(
        int pe,
        long regionId,
        long byteSize,
        int grain,
        RemoteKey data,
        RemoteKey atomics,
        @Nullable MemorySegment memory)
        implements RemoteKey {
    @Override
    public Optional<MemorySegment> mapped() {
        return Optional.ofNullable(memory);
    }

    @Override
    public void close() {
        data.close();
        if (!atomics.equals(data)) {
            atomics.close();
        }
    }
}
