package io.jshmem.runtime.rma;

import io.jshmem.memheap.PeerKey;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NumberType;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A channel of the runtime, whose keys are {@link PeerKey}s. It also adds single floating-point elements, which no
 * transport has among its word atomics; they go as accumulates, unless a batch takes them.
 */
public interface PeerChannel extends Channel {
    /** Starts a get into one element of a {@code long[]} or a {@code double[]}. A batch takes it without a segment. */
    default void getWordNbi(PeerKey key, long offset, Object javaArray, int index) {
        MemorySegment whole = javaArray instanceof long[] longs
                ? MemorySegment.ofArray(longs)
                : MemorySegment.ofArray((double[]) javaArray);
        getNbi(key, offset, whole.asSlice((long) index * Long.BYTES, Long.BYTES));
    }

    /** Returns the old bits. */
    default long addFloating(PeerKey key, long offset, NumberType type, long bits) {
        MemorySegment element = element(type, bits);
        accumulate(key, offset, type, AccumulateOp.SUM, element, element);
        return type.load(element, 0);
    }

    /** {@code result}, if any, gets the old bits before {@link #quiet()} returns. */
    default void addFloatingNbi(PeerKey key, long offset, NumberType type, long bits, @Nullable LongConsumer result) {
        if (result == null) {
            accumulate(key, offset, type, AccumulateOp.SUM, element(type, bits), null);
        } else {
            result.accept(addFloating(key, offset, type, bits));
        }
    }

    private static MemorySegment element(NumberType type, long bits) {
        MemorySegment element = MemorySegment.ofArray(new long[1]).asSlice(0, type.width());
        type.store(element, 0, bits);
        return element;
    }
}
