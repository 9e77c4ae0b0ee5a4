package io.jshmem.spml.common;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.NumberType;

/**
 * What a PE asks of a peer's {@link RequestServer}, packed into one word, its <i>code</i>. A transport sends the code
 * with a region's number, an offset and {@link #dataBytes} of data, in whatever envelope suits its network.
 *
 * <pre>from the lowest bit: length (32) | Kind (8) | AtomicOp, or after those AccumulateOp (8) | NumberType (8)</pre>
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

    /** The code of an accumulate on one element. */
    public static long accumulate(AccumulateOp op, NumberType type, boolean fetch) {
        return code(fetch ? Kind.FETCH : Kind.POST, ATOMICS.length + op.ordinal(), type.ordinal(), type.width());
    }

    /** The same request for another number of bytes. */
    public static long withLength(long code, int length) {
        return (code & ~0xFFFF_FFFFL) | length;
    }

    private static long code(Kind kind, int operator, int type, int length) {
        return length | (long) kind.ordinal() << 32 | (long) operator << 40 | (long) type << 48;
    }

    /** Whether a code that has arrived is one that this class makes. The methods below take only such codes. */
    public static boolean isValid(long code, int longest) {
        if (length(code) < 0 || length(code) > longest || field(code, 32) >= KINDS.length) {
            return false;
        }
        return switch (kind(code)) {
            case PUT, GET -> code >>> 40 == 0;
            case FLUSH -> code == FLUSH;
            case POST, FETCH ->
                code >>> 48 < TYPES.length
                        && field(code, 40) < ATOMICS.length + ACCUMULATES.length
                        && length(code) % type(code).width() == 0
                        && (!isAccumulate(code)
                                || !type(code).isFloating()
                                || accumulateOp(code).compareTo(AccumulateOp.MAX) <= 0);
        };
    }

    /** What the target does. */
    public static Kind kind(long code) {
        return KINDS[field(code, 32)];
    }

    /** The bytes of the region that it touches. */
    public static int length(long code) {
        return (int) code;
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

    static NumberType type(long code) {
        return TYPES[field(code, 48)];
    }

    static boolean isAccumulate(long code) {
        return field(code, 40) >= ATOMICS.length;
    }

    static AtomicOp atomicOp(long code) {
        return ATOMICS[field(code, 40)];
    }

    static AccumulateOp accumulateOp(long code) {
        return ACCUMULATES[field(code, 40) - ATOMICS.length];
    }

    static boolean is(long code, AtomicOp op) {
        return field(code, 40) == op.ordinal();
    }

    private static int field(long code, int shift) {
        return (int) (code >>> shift) & 0xFF;
    }
}
