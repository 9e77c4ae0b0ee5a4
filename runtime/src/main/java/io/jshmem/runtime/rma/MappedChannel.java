package io.jshmem.runtime.rma;

import io.jshmem.memheap.PeerKey;
import io.jshmem.os.BulkCopy;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Objects;

/** Operations on memory that loads and stores reach. Its keys are {@link PeerKey}s. */
final class MappedChannel implements PeerChannel {
    static final MappedChannel INSTANCE = new MappedChannel();

    private MappedChannel() {}

    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        BulkCopy.copy(source, 0, memory(key), offset, source.byteSize());
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        BulkCopy.copy(memory(key), offset, destination, 0, destination.byteSize());
        VarHandle.acquireFence();
    }

    @Override
    public void putStrided(RemoteKey key, long offset, MemorySegment source, Blocks blocks) {
        StridedCopy.put(source, memory(key), offset, blocks);
    }

    @Override
    public void getStrided(RemoteKey key, long offset, MemorySegment destination, Blocks blocks) {
        StridedCopy.get(memory(key), offset, destination, blocks);
        VarHandle.acquireFence();
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        return CpuAtomics.apply(memory(key), offset, op, width, operand, comparand);
    }

    @Override
    public void fence() {
        VarHandle.releaseFence();
    }

    @Override
    public void quiet() {
        VarHandle.fullFence();
    }

    private static MemorySegment memory(RemoteKey key) {
        return Objects.requireNonNull(((PeerKey) key).memory());
    }
}
