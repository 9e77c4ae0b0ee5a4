package io.jshmem.runtime.rma;

import io.jshmem.memheap.PeerKey;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;

/** The most contrary channel that the specification allows, so that a missing fence or quiet shows on a laptop. */
final class ReorderingChannel implements PeerChannel {
    private final Channel channel;
    private final HeldWrites writes;
    private final List<Runnable> gets = new ArrayList<>();
    private final ReentrantLock getting = new ReentrantLock();

    ReorderingChannel(Channel channel, DelayBudget delays) {
        this.channel = channel;
        writes = new HeldWrites(channel, delays);
    }

    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        if (HeldWrites.canHold(source.byteSize())) {
            putNbi(key, offset, copyOf(source));
        } else {
            writes.beforeImmediate();
            channel.put(key, offset, source);
        }
    }

    /** The source is read late too, so that reusing it before quiet shows. */
    @Override
    public void putNbi(RemoteKey key, long offset, MemorySegment source) {
        if (Confinement.isConfined(source)) {
            put(key, offset, source);
        } else {
            writes.add(pe(key), false, source.byteSize(), () -> channel.put(key, offset, source));
        }
    }

    @Override
    public void putSignal(
            RemoteKey key,
            long offset,
            MemorySegment source,
            RemoteKey signalKey,
            long signalOffset,
            AtomicOp signalOp,
            long signalValue) {
        if (HeldWrites.canHold(source.byteSize())) {
            MemorySegment copy = copyOf(source);
            Runnable delivery =
                    () -> channel.putSignal(key, offset, copy, signalKey, signalOffset, signalOp, signalValue);
            writes.add(pe(key), true, copy.byteSize(), delivery);
        } else {
            PeerChannel.super.putSignal(key, offset, source, signalKey, signalOffset, signalOp, signalValue);
        }
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        writes.beforeImmediate();
        channel.get(key, offset, destination);
    }

    @Override
    public void getNbi(RemoteKey key, long offset, MemorySegment destination) {
        if (Confinement.isConfined(destination)) {
            // Another thread may be the one that calls quiet.
            get(key, offset, destination);
            return;
        }
        getting.lock();
        try {
            gets.add(() -> channel.get(key, offset, destination));
        } finally {
            getting.unlock();
        }
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        writes.beforeImmediate();
        return channel.atomic(key, offset, op, width, operand, comparand);
    }

    @Override
    public void post(RemoteKey key, long offset, AtomicOp op, int width, long operand) {
        writes.add(pe(key), true, width, () -> channel.post(key, offset, op, width, operand));
    }

    @Override
    public void atomicNbi(
            RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand, LongConsumer result) {
        writes.add(pe(key), true, width, () -> channel.atomicNbi(key, offset, op, width, operand, comparand, result));
    }

    @Override
    public void fence() {
        writes.fence();
    }

    @Override
    public void quiet() {
        writes.deliver();
        getting.lock();
        try {
            gets.forEach(Runnable::run);
        } finally {
            gets.clear();
            getting.unlock();
        }
    }

    @Override
    public void close() {
        writes.close();
        channel.close();
    }

    private static int pe(RemoteKey key) {
        return ((PeerKey) key).pe();
    }

    private static MemorySegment copyOf(MemorySegment source) {
        return MemorySegment.ofArray(source.toArray(ValueLayout.JAVA_BYTE));
    }
}
