package io.jshmem.runtime.rma;

import io.jshmem.memheap.PeerKey;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.MemorySegment;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Counts each operation for the profile, and passes it on unchanged, so it takes the path that it always takes. */
final class CountingChannel implements PeerChannel {
    private final PeerChannel channel;
    private final Profile profile;
    private final IntPredicate crossesNetwork;

    /** {@code crossesNetwork} holds for the PEs to which a small blocking operation is worth the user's notice. */
    CountingChannel(PeerChannel channel, Profile profile, IntPredicate crossesNetwork) {
        this.crossesNetwork = crossesNetwork;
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
        long start = System.nanoTime();
        channel.get(count(key, destination.byteSize()), offset, destination);
        noteRoundTrip(key, destination.byteSize(), start, "getNbi");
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
        long start = System.nanoTime();
        long old = channel.atomic(count(key, width), offset, op, width, operand, comparand);
        noteRoundTrip(key, width, start, nbiForm(op));
        return old;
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
    public void addFloatingNbi(PeerKey key, long offset, NumberType type, long bits, @Nullable LongConsumer result) {
        profile.moved(key.pe(), type.width(), 1);
        channel.addFloatingNbi(key, offset, type, bits, result);
    }

    @Override
    public void accumulate(
            RemoteKey key,
            long offset,
            NumberType type,
            AccumulateOp op,
            MemorySegment values,
            @Nullable MemorySegment old) {
        long start = System.nanoTime();
        channel.accumulate(count(key, values.byteSize()), offset, type, op, values, old);
        if (old != null && op == AccumulateOp.SUM) {
            noteRoundTrip(key, values.byteSize(), start, nbiForm(AtomicOp.ADD));
        }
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

    private void noteRoundTrip(RemoteKey key, long bytes, long start, String nbiForm) {
        PeerKey peer = (PeerKey) key;
        if (bytes <= BatchingChannel.SMALL_BYTES && peer.memory() == null && crossesNetwork.test(peer.pe())) {
            profile.roundTrips().add(System.nanoTime() - start, nbiForm);
        }
    }

    private static String nbiForm(AtomicOp op) {
        return switch (op) {
            case READ -> "atomicGetNbi";
            case SWAP -> "swapNbi";
            case COMPARE_SWAP -> "compareSwapNbi";
            case ADD -> "fetchAddNbi";
            case AND -> "fetchAndNbi";
            case OR -> "fetchOrNbi";
            case XOR -> "fetchXorNbi";
        };
    }

    private RemoteKey count(RemoteKey key, long bytes) {
        profile.moved(((PeerKey) key).pe(), bytes, 1);
        return key;
    }
}
