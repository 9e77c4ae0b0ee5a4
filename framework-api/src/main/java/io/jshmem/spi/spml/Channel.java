package io.jshmem.spi.spml;

import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream of one-sided operations. A transport implements four methods; the rest are built from those, and it overrides
 * what it can do better. Any number of threads may use one channel at once.
 *
 * <p>Offsets count bytes from the start of the key's region. A wrong range or right changes nothing and is an {@link
 * io.jshmem.spi.AccessRefusedException}, at the latest from {@link #quiet()}. Writes and atomics arrive in time even if
 * no call follows. A local buffer may be empty, on the Java heap or confined to the calling thread, and its arena may be
 * closed early: native code may keep its address only if it lies in a registered region.
 */
public interface Channel extends AutoCloseable {
    /** Writes {@code source} at {@code offset}. On return the source may be reused; the data may still be on its way. */
    void put(RemoteKey key, long offset, MemorySegment source);

    /** Fills {@code destination} from {@code offset} on. */
    void get(RemoteKey key, long offset, MemorySegment destination);

    /** Applies {@code op} to an aligned word of {@code width} 4 or 8, and returns the old value, sign-extended. */
    long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand);

    /** Waits until all that any thread issued on this channel before the call is complete, and visible at its target. */
    void quiet();

    /** As {@link #quiet()}, for the operations aimed at {@code pes}. */
    default void quiet(int[] pes) {
        quiet();
    }

    /** Makes earlier writes and atomics reach each target before later ones. */
    default void fence() {
        quiet();
    }

    /** As {@link #put}, but the source may be read until {@link #quiet()} returns. */
    default void putNbi(RemoteKey key, long offset, MemorySegment source) {
        put(key, offset, source);
    }

    /** As {@link #get}, but the data need only be there when {@link #quiet()} returns. */
    default void getNbi(RemoteKey key, long offset, MemorySegment destination) {
        get(key, offset, destination);
    }

    /** Starts an atomic, other than a read or compare-and-swap, whose result nobody wants. */
    default void post(RemoteKey key, long offset, AtomicOp op, int width, long operand) {
        atomic(key, offset, op, width, operand, 0);
    }

    /** Starts an atomic. {@code result} gets the old value, on any thread, before {@link #quiet()} returns. */
    default void atomicNbi(
            RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand, LongConsumer result) {
        result.accept(atomic(key, offset, op, width, operand, comparand));
    }

    /** Writes {@code source} and, once that has arrived, applies SWAP or ADD to 8 bytes on the same PE. */
    default void putSignal(
            RemoteKey key,
            long offset,
            MemorySegment source,
            RemoteKey signalKey,
            long signalOffset,
            AtomicOp signalOp,
            long signalValue) {
        put(key, offset, source);
        fence();
        post(signalKey, signalOffset, signalOp, Long.BYTES, signalValue);
    }

    /** As {@link #put}, block by block. The caller has checked the whole range. */
    default void putStrided(RemoteKey key, long offset, MemorySegment source, Blocks blocks) {
        for (long i = 0; i < blocks.count(); i++) {
            put(key, offset + i * blocks.remoteStride(), source.asSlice(i * blocks.localStride(), blocks.length()));
        }
    }

    /** As {@link #get}, block by block. The caller has checked the whole range. */
    default void getStrided(RemoteKey key, long offset, MemorySegment destination, Blocks blocks) {
        for (long i = 0; i < blocks.count(); i++) {
            MemorySegment block = destination.asSlice(i * blocks.localStride(), blocks.length());
            get(key, offset + i * blocks.remoteStride(), block);
        }
    }

    /**
     * Combines each element from {@code offset} on with its match in {@code values}, each atomically. With {@code old},
     * which may be {@code values} itself, the old elements are there on return; without, it may finish at quiet. The
     * caller has checked the whole range.
     */
    default void accumulate(
            RemoteKey key,
            long offset,
            NumberType type,
            AccumulateOp op,
            MemorySegment values,
            @Nullable MemorySegment old) {
        EmulatedAtomics.accumulate(this, key, offset, type, op, values, old);
    }

    /** Compares and swaps bits element by element; {@code old} is filled on return. The caller has checked the range. */
    default void compareSwap(
            RemoteKey key,
            long offset,
            NumberType type,
            MemorySegment expected,
            MemorySegment values,
            MemorySegment old) {
        for (long at = 0; at < values.byteSize(); at += type.width()) {
            long value = type.load(values, at);
            long comparand = type.load(expected, at);
            type.store(old, at, atomic(key, offset + at, AtomicOp.COMPARE_SWAP, type.width(), value, comparand));
        }
    }

    /** Releases the channel, without waiting: the caller has called {@link #quiet()}, unless the job failed. */
    @Override
    default void close() {}
}
