package io.jshmem.runtime.rma;

import io.jshmem.memheap.PeerKey;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Counts each operation for the profile, and passes it on unchanged, so it takes the path that it always takes. */
final class CountingChannel implements Channel {
    private final Channel channel;
    private final Profile profile;

    CountingChannel(Channel channel, Profile profile) {
        this.channel = channel;
        this.profile = profile;
    }

    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        channel.put(count(key, source.byteSize()), offset, source);
    }

    @Override
    public void putNbi(RemoteKey key, long offset, MemorySegment source) {
        channel.putNbi(count(key, source.byteSize()), offset, source);
    }

    @Override
    public void putStrided(RemoteKey key, long offset, MemorySegment source, Blocks blocks) {
        channel.putStrided(count(key, blocks.length() * blocks.count()), offset, source, blocks);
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
        RemoteKey counted = count(key, source.byteSize() + Long.BYTES);
        channel.putSignal(counted, offset, source, signalKey, signalOffset, signalOp, signalValue);
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        channel.get(count(key, destination.byteSize()), offset, destination);
    }

    @Override
    public void getNbi(RemoteKey key, long offset, MemorySegment destination) {
        channel.getNbi(count(key, destination.byteSize()), offset, destination);
    }

    @Override
    public void getStrided(RemoteKey key, long offset, MemorySegment destination, Blocks blocks) {
        channel.getStrided(count(key, blocks.length() * blocks.count()), offset, destination, blocks);
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        return channel.atomic(count(key, width), offset, op, width, operand, comparand);
    }

    @Override
    public void post(RemoteKey key, long offset, AtomicOp op, int width, long operand) {
        channel.post(count(key, width), offset, op, width, operand);
    }

    @Override
    public void atomicNbi(
            RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand, LongConsumer result) {
        channel.atomicNbi(count(key, width), offset, op, width, operand, comparand, result);
    }

    @Override
    public void accumulate(
            RemoteKey key,
            long offset,
            NumberType type,
            AccumulateOp op,
            MemorySegment values,
            @Nullable MemorySegment old) {
        channel.accumulate(count(key, values.byteSize()), offset, type, op, values, old);
    }

    @Override
    public void compareSwap(
            RemoteKey key,
            long offset,
            NumberType type,
            MemorySegment expected,
            MemorySegment values,
            MemorySegment old) {
        channel.compareSwap(count(key, values.byteSize()), offset, type, expected, values, old);
    }

    @Override
    public void fence() {
        channel.fence();
    }

    @Override
    public void quiet() {
        channel.quiet();
    }

    @Override
    public void quiet(int[] pes) {
        channel.quiet(pes);
    }

    @Override
    public void close() {
        channel.close();
    }

    private RemoteKey count(RemoteKey key, long bytes) {
        profile.moved(((PeerKey) key).pe(), bytes, 1);
        return key;
    }
}
