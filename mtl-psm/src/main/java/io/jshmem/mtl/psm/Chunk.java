package io.jshmem.mtl.psm;

import io.jshmem.spml.common.Request;

/**
 * One message of an operation. A scalar access fits the 40 bytes that shared memory carries in a single cache line.
 *
 * <pre>
 * head | key | offset [| byteSize | done [| signal: key | offset | immediate]]
 *
 * head, from bit 0:  kind 3 | operation 9 | signal adds 1 | last 1 | slot 10 | local PE 16 | length 24
 * </pre>
 *
 * A reply and the end of a piece have the head alone, with their status in place of the operation.
 *
 * @param localPe which PE of the receiving process it is for
 * @param done the bytes of the operation that lie before this message's
 * @param last the end-of-message mark
 * @param slot names a long transfer's piece at its initiator
 */
record Chunk(Kind kind, int localPe, Operation operation, long done, int length, boolean last, int slot) {
    static final int MOST_LOCAL_PES = 1 << 16;

    private static final int CODE_SHIFT = 3;
    private static final int ADDS_SHIFT = CODE_SHIFT + Request.OPERATION_BITS;
    private static final int LAST_SHIFT = ADDS_SHIFT + 1;
    private static final int SLOT_SHIFT = LAST_SHIFT + 1;
    private static final int LOCAL_PE_SHIFT = 24;
    private static final int LENGTH_SHIFT = 40;

    private static final Kind[] KINDS = Kind.values();

    private static final Status[] STATUSES = Status.values();

    /** Where this message's bytes start in the region. */
    long offset() {
        return operation.offset() + done;
    }

    /** The request that this message makes. */
    long code() {
        return Request.withLength(operation.code(), length);
    }

    void writeTo(Frame frame) {
        Operation.Signal signal = operation.signal();
        frame.start(head(kind, Request.operation(operation.code()), slot)
                | (signal != null && signal.adds() ? 1L : 0L) << ADDS_SHIFT
                | (last ? 1L : 0L) << LAST_SHIFT
                | (long) localPe << LOCAL_PE_SHIFT
                | (long) length << LENGTH_SHIFT);
        frame.add(operation.key());
        frame.add(operation.offset());
        if (signal != null || length != operation.byteSize()) {
            frame.add(operation.byteSize());
            frame.add(done);
        }
        if (signal != null) {
            frame.add(signal.key());
            frame.add(signal.offset());
            frame.add(signal.immediate());
        }
    }

    static Chunk read(long arguments, int count) {
        long head = Psm2.word(arguments, 0);
        int length = (int) (head >>> LENGTH_SHIFT);
        Operation operation = new Operation(
                field(head, CODE_SHIFT, ADDS_SHIFT),
                Psm2.word(arguments, 1),
                Psm2.word(arguments, 2),
                count > 3 ? Psm2.word(arguments, 3) : length,
                count > 5
                        ? new Operation.Signal(
                                Psm2.word(arguments, 5),
                                Psm2.word(arguments, 6),
                                Psm2.word(arguments, 7),
                                field(head, ADDS_SHIFT, LAST_SHIFT) != 0)
                        : null);
        return new Chunk(
                kindOf(head),
                field(head, LOCAL_PE_SHIFT, LENGTH_SHIFT),
                operation,
                count > 3 ? Psm2.word(arguments, 4) : 0,
                length,
                field(head, LAST_SHIFT, SLOT_SHIFT) != 0,
                slotOf(head));
    }

    /** The head of a reply, or of the end of a piece. */
    @SuppressWarnings("EnumOrdinal") // The address's format says that both ends have the same enums.
    static long answer(Kind kind, Status status, int slot) {
        return head(kind, status.ordinal(), slot);
    }

    static Kind kindOf(long head) {
        return KINDS[field(head, 0, CODE_SHIFT)];
    }

    static Status statusOf(long head) {
        return STATUSES[field(head, CODE_SHIFT, ADDS_SHIFT)];
    }

    static int slotOf(long head) {
        return field(head, SLOT_SHIFT, LOCAL_PE_SHIFT);
    }

    @SuppressWarnings("EnumOrdinal") // As in answer.
    private static long head(Kind kind, int code, int slot) {
        return kind.ordinal() | (long) code << CODE_SHIFT | (long) slot << SLOT_SHIFT;
    }

    private static int field(long head, int from, int to) {
        return (int) (head >>> from) & ((1 << (to - from)) - 1);
    }
}
