package io.jshmem.spml.common;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.NumberType;

/**
 * What a PE asks of a peer's {@link RequestServer}, packed into one word, its <i>code</i>. A transport sends the code
 * with a region's number, an offset and {@link #dataBytes} of data, in whatever envelope suits its network.
 *
 * <pre>from the lowest bit: Kind (3) | AtomicOp, or after those AccumulateOp (4) | NumberType (2) | 0 (23) | length (32)</pre>
 *
 * The data of a put are its bytes. Those of an update are its operands and, for a compare-and-swap, then its comparands.
 */
@SuppressWarnings("EnumOrdinal") // All PEs of a job run one version.
public final class Request {
    /** What the target does. */
    public enum Kind {
        PUT,
        GET,
        /** Updates elements, each atomically. */
        POST,
        /** The same, and replies with the old elements. */
        FETCH,
        /** Does nothing. On an ordered stream its reply shows that all earlier requests are done. */
        FLUSH
    }

    /** The lowest bits of a code, which say all but its length. */
    public static final int OPERATION_BITS = 9;

    /** The code of a {@link Kind#FLUSH}. */
    public static final long FLUSH = code(Kind.FLUSH, 0, 0, 0);

    private static final Kind[] KINDS = Kind.values();
    private static final AtomicOp[] ATOMICS = AtomicOp.values();
    private static final AccumulateOp[] ACCUMULATES = AccumulateOp.values();
    private static final NumberType[] TYPES = NumberType.values();

    private Request() {}

    /** The code of a put. */
    public static long put(int length) {
        return code(Kind.PUT, 0, 0, length);
    }

    /** The code of a get. */
    public static long get(int length) {
        return code(Kind.GET, 0, 0, length);
    }

    /** The code of an atomic on one word of 4 or 8 bytes. */
    public static long atomic(AtomicOp op, int width, boolean fetch) {
        NumberType type = width == Long.BYTES ? NumberType.INT64 : NumberType.INT32;
        return code(fetch ? Kind.FETCH : Kind.POST, op.ordinal(), type.ordinal(), width);
    }

    /** The code of an accumulate on one element. It throws for an operator that the type lacks. */
    public static long accumulate(AccumulateOp op, NumberType type, boolean fetch) {
        var _ = op.apply(type, 0, 0);
        return code(fetch ? Kind.FETCH : Kind.POST, ATOMICS.length + op.ordinal(), type.ordinal(), type.width());
    }

    /** The same request for another number of bytes. */
    public static long withLength(long code, int length) {
        return operation(code) | (long) length << 32;
    }

    /** The {@link #OPERATION_BITS} of a code. */
    public static int operation(long code) {
        return (int) code & ((1 << OPERATION_BITS) - 1);
    }

    private static long code(Kind kind, int operator, int type, int length) {
        return withLength(kind.ordinal() | operator << 3 | type << 7, length);
    }

    /** Whether a code that has arrived is one that this class makes. The methods below take only such codes. */
    public static boolean isValid(long code, int longest) {
        if (length(code) < 0 || length(code) > longest || (int) code != operation(code) || (code & 7) >= KINDS.length) {
            return false;
        }
        return switch (kind(code)) {
            case PUT, GET -> operation(code) >>> 3 == 0;
            case FLUSH -> code == FLUSH;
            case POST, FETCH ->
                length(code) % type(code).width() == 0
                        && (!isAccumulate(code)
                                || !type(code).isFloating()
                                || accumulateOp(code).compareTo(AccumulateOp.MAX) <= 0);
        };
    }

    /** What the target does. */
    public static Kind kind(long code) {
        return KINDS[(int) code & 7];
    }

    /** The bytes of the region that it touches. */
    public static int length(long code) {
        return (int) (code >>> 32);
    }

    /** The bytes that travel with it. */
    public static int dataBytes(long code) {
        return switch (kind(code)) {
            case GET, FLUSH -> 0;
            case PUT -> length(code);
            case POST, FETCH -> is(code, AtomicOp.COMPARE_SWAP) ? 2 * length(code) : length(code);
        };
    }

    /** Whether the target answers, with {@link #length} bytes. */
    public static boolean hasReply(long code) {
        Kind kind = kind(code);
        return kind != Kind.PUT && kind != Kind.POST;
    }

    /** Whether it needs the right to write. */
    public static boolean writes(long code) {
        return switch (kind(code)) {
            case GET, FLUSH -> false;
            case PUT -> true;
            case POST, FETCH -> !is(code, AtomicOp.READ);
        };
    }

    /** Whether it changes or reads elements atomically. */
    public static boolean isUpdate(long code) {
        return kind(code) == Kind.POST || kind(code) == Kind.FETCH;
    }

    static NumberType type(long code) {
        return TYPES[(int) code >>> 7 & 3];
    }

    static boolean isAccumulate(long code) {
        return operator(code) >= ATOMICS.length;
    }

    static AtomicOp atomicOp(long code) {
        return ATOMICS[operator(code)];
    }

    static AccumulateOp accumulateOp(long code) {
        return ACCUMULATES[operator(code) - ATOMICS.length];
    }

    static boolean is(long code, AtomicOp op) {
        return operator(code) == op.ordinal();
    }

    private static int operator(long code) {
        return (int) code >>> 3 & 15;
    }
}
