package io.jshmem.spi.spml;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Accumulates for a transport that has only the word atomics. */
final class EmulatedAtomics {
    private EmulatedAtomics() {}

    static void accumulate(
            Channel channel,
            RemoteKey key,
            long offset,
            NumberType type,
            AccumulateOp op,
            MemorySegment values,
            @Nullable MemorySegment old) {
        AtomicOp direct = type.isFloating() ? null : directForm(op);
        for (long at = 0; at < values.byteSize(); at += type.width()) {
            long operand = type.load(values, at);
            if (direct != null && old == null) {
                channel.post(key, offset + at, direct, type.width(), operand);
                continue;
            }
            long before = direct != null
                    ? channel.atomic(key, offset + at, direct, type.width(), operand, 0)
                    : swapUntilUnchanged(channel, key, offset + at, type, op, operand);
            if (old != null) {
                type.store(old, at, before);
            }
        }
    }

    private static @Nullable AtomicOp directForm(AccumulateOp op) {
        return switch (op) {
            case SUM -> AtomicOp.ADD;
            case AND -> AtomicOp.AND;
            case OR -> AtomicOp.OR;
            case XOR -> AtomicOp.XOR;
            default -> null;
        };
    }

    private static long swapUntilUnchanged(
            Channel channel, RemoteKey key, long offset, NumberType type, AccumulateOp op, long operand) {
        // Guessing zero costs no more than a read when it is wrong, and saves a round trip when it is right.
        long seen = 0;
        long expected;
        do {
            expected = seen;
            long combined = op.apply(type, expected, operand);
            seen = channel.atomic(key, offset, AtomicOp.COMPARE_SWAP, type.width(), combined, expected);
        } while (seen != expected);
        return seen;
    }
}
