package io.jshmem.spml.sm;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spml.common.Request;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Every operation is complete on return, so only the CPU's store buffer is left to order. */
final class SmChannel implements Channel {
    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        ((SmKey) key).put(offset, source);
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        ((SmKey) key).get(offset, destination);
        VarHandle.acquireFence();
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        return ((SmKey) key).atomic(offset, op, width, operand, comparand);
    }

    @Override
    public void accumulate(
            RemoteKey key,
            long offset,
            NumberType type,
            AccumulateOp op,
            MemorySegment values,
            @Nullable MemorySegment old) {
        ((SmKey) key).update(Request.accumulate(op, type, old != null), offset, values, values, old);
    }

    @Override
    public void compareSwap(
            RemoteKey key,
            long offset,
            NumberType type,
            MemorySegment expected,
            MemorySegment values,
            MemorySegment old) {
        ((SmKey) key).update(Request.atomic(AtomicOp.COMPARE_SWAP, type.width(), true), offset, values, expected, old);
    }

    @Override
    public void fence() {
        VarHandle.releaseFence();
    }

    @Override
    public void quiet() {
        VarHandle.fullFence();
    }
}
