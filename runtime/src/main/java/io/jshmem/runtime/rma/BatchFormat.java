package io.jshmem.runtime.rma;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.NumberType;

/**
 * The bytes of a batch of requests, and of its one reply. Each request starts with a word, which its operands follow.
 *
 * <pre>
 * request:  | offset:48  detail:12  code:4 | operands |
 * reply:    | the requests' results, in order | if any was refused: count:4, their numbers as bits, a reason |
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // All PEs of a job run one release.
final class BatchFormat {
    /** The later requests are for the region whose id is the offset. This is not counted as a request. */
    static final int REGION = 0;

    /** The detail is the length, and the bytes follow. */
    static final int PUT = 1;

    /** The detail is the length. */
    static final int GET = 2;

    /** The operand follows, and the comparand of a compare-and-swap. The result takes 8 bytes. */
    static final int ATOMIC = 3;

    /** The length in bytes follows as a word, and then the elements. */
    static final int ACCUMULATE = 4;

    /** As {@link #ACCUMULATE}, with the expected elements and then the new ones. */
    static final int COMPARE_SWAP = 5;

    /** The operand follows. The result takes 8 bytes. */
    static final int ACCUMULATE_ONE = 6;

    /** The detail is a block's length. The stride and the length of all blocks follow as words, and then their bytes. */
    static final int PUT_STRIDED = 7;

    /** As {@link #PUT_STRIDED}, without the bytes. */
    static final int GET_STRIDED = 8;

    /** The most bytes of one request's data. Twice that fits the smallest batch. */
    static final int LONGEST_PIECE = 960;

    static final int LONGEST_REASON = 200;

    /** A request takes 8 bytes at least, and so a bit for each takes no more than this part of a batch. */
    static final int BYTES_PER_FLAG_BYTE = Long.BYTES * Byte.SIZE;

    private static final int FETCHES = 1;
    private static final AtomicOp[] ATOMIC_OPS = AtomicOp.values();
    private static final AccumulateOp[] ACCUMULATE_OPS = AccumulateOp.values();
    private static final NumberType[] TYPES = NumberType.values();

    private BatchFormat() {}

    static long word(int code, int detail, long offset) {
        return offset << 16 | detail << 4 | code;
    }

    static int code(long word) {
        return (int) word & 0xF;
    }

    static int detail(long word) {
        return (int) word >>> 4 & 0xFFF;
    }

    static long offset(long word) {
        return word >>> 16;
    }

    static int detailOf(AtomicOp op, int width, boolean fetches) {
        return op.ordinal() << 5 | width << 1 | (fetches ? FETCHES : 0);
    }

    static int detailOf(AccumulateOp op, NumberType type, boolean fetches) {
        return op.ordinal() << 5 | type.ordinal() << 1 | (fetches ? FETCHES : 0);
    }

    /** The length of a request that is a get or has one operand, and else 0. */
    static int bytesIfShort(long word) {
        return switch (code(word)) {
            case GET -> Long.BYTES;
            case ACCUMULATE_ONE -> 2 * Long.BYTES;
            case ATOMIC -> atomicOp(detail(word)) == AtomicOp.COMPARE_SWAP ? 0 : 2 * Long.BYTES;
            default -> 0;
        };
    }

    static boolean fetches(int detail) {
        return (detail & FETCHES) != 0;
    }

    static AtomicOp atomicOp(int detail) {
        return ATOMIC_OPS[detail >>> 5];
    }

    static int width(int detail) {
        return detail >>> 1 & 0xF;
    }

    static AccumulateOp accumulateOp(int detail) {
        return ACCUMULATE_OPS[detail >>> 5];
    }

    static NumberType type(int detail) {
        return TYPES[detail >>> 1 & 0xF];
    }
}
