package io.jshmem;

import io.jshmem.spi.spml.AtomicOp;
import java.util.Objects;

/** An atomic update that follows a put's data to its target, and vouches for that data alone. */
public final class Signal {
    final SymmetricLongs array;
    final long index;
    final AtomicOp op;
    final long value;

    private Signal(SymmetricLongs array, long index, AtomicOp op, long value) {
        this.array = Objects.requireNonNull(array, "array");
        this.index = index;
        this.op = op;
        this.value = value;
    }

    /** Stores {@code v} in element {@code i} of the target's copy of {@code a}. */
    public static Signal set(SymmetricLongs a, long i, long v) {
        return new Signal(a, i, AtomicOp.SWAP, v);
    }

    /** Adds {@code v} to element {@code i} of the target's copy of {@code a}. */
    public static Signal add(SymmetricLongs a, long i, long v) {
        return new Signal(a, i, AtomicOp.ADD, v);
    }
}
