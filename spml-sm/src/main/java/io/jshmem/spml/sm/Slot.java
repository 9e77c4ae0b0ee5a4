package io.jshmem.spml.sm;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.invoke.VarHandle;

/**
 * One request and its answer. A word atomic fits the first cache line.
 *
 * <pre>FREE -requester-> CLAIMED -owner-> DONE or REFUSED -requester-> FREE</pre>
 */
record Slot(int index, MemorySegment memory) {
    static final long PAYLOAD_BYTES = 64 << 10;
    static final StructLayout LAYOUT = structLayout(
            JAVA_INT.withName("state"),
            JAVA_BYTE.withName("kind"),
            JAVA_BYTE.withName("op"),
            JAVA_BYTE.withName("type"),
            paddingLayout(1),
            JAVA_LONG.withName("region"),
            JAVA_LONG.withName("offset"),
            JAVA_LONG.withName("length"),
            JAVA_LONG.withName("value"),
            JAVA_LONG.withName("comparand"),
            paddingLayout(80),
            sequenceLayout(PAYLOAD_BYTES, JAVA_BYTE).withName("payload"));

    private static final long STATE = offsetOf("state");
    private static final long KIND = offsetOf("kind");
    private static final long OP = offsetOf("op");
    private static final long TYPE = offsetOf("type");
    private static final long REGION = offsetOf("region");
    private static final long OFFSET = offsetOf("offset");
    private static final long LENGTH = offsetOf("length");
    private static final long VALUE = offsetOf("value");
    private static final long COMPARAND = offsetOf("comparand");
    private static final long PAYLOAD = offsetOf("payload");
    private static final VarHandle INT = JAVA_INT.varHandle();

    private static final int FREE = 0;
    private static final int CLAIMED = 1;
    private static final int DONE = 2;
    private static final int REFUSED = 3;
    private static final int LONGEST_REASON = 1000;
    private static final Kind[] KINDS = Kind.values();

    /** What is asked, and what the payload holds. */
    enum Kind {
        /** The data. */
        PUT,
        /** The data, in the answer. */
        GET,
        /** Nothing: the length is the width, and the old value replaces the operand. */
        ATOMIC,
        /** The operands, which the old elements replace. */
        ACCUMULATE,
        /** The new elements, which the old ones replace, and then the expected ones. */
        COMPARE_SWAP
    }

    private static long offsetOf(String field) {
        return LAYOUT.byteOffset(groupElement(field));
    }

    boolean tryClaim() {
        return (int) INT.getOpaque(memory, STATE) == FREE && INT.compareAndSet(memory, STATE, FREE, CLAIMED);
    }

    void release() {
        INT.setRelease(memory, STATE, FREE);
    }

    void address(Kind kind, long region, long offset, long length) {
        setOrdinal(KIND, kind);
        memory.set(JAVA_LONG, REGION, region);
        memory.set(JAVA_LONG, OFFSET, offset);
        memory.set(JAVA_LONG, LENGTH, length);
    }

    void setOp(Enum<?> op) {
        setOrdinal(OP, op);
    }

    void setType(Enum<?> type) {
        setOrdinal(TYPE, type);
    }

    @SuppressWarnings("EnumOrdinal") // Both ends run one version, and the interface's enums are frozen.
    private void setOrdinal(long field, Enum<?> constant) {
        memory.set(JAVA_BYTE, field, (byte) constant.ordinal());
    }

    void setValue(long value) {
        memory.set(JAVA_LONG, VALUE, value);
    }

    void setComparand(long comparand) {
        memory.set(JAVA_LONG, COMPARAND, comparand);
    }

    Kind kind() {
        return KINDS[memory.get(JAVA_BYTE, KIND)];
    }

    <T> T op(T[] constants) {
        return constants[memory.get(JAVA_BYTE, OP)];
    }

    <T> T type(T[] constants) {
        return constants[memory.get(JAVA_BYTE, TYPE)];
    }

    long region() {
        return memory.get(JAVA_LONG, REGION);
    }

    long offset() {
        return memory.get(JAVA_LONG, OFFSET);
    }

    long length() {
        return memory.get(JAVA_LONG, LENGTH);
    }

    long value() {
        return memory.get(JAVA_LONG, VALUE);
    }

    long comparand() {
        return memory.get(JAVA_LONG, COMPARAND);
    }

    MemorySegment data() {
        return memory.asSlice(PAYLOAD, length());
    }

    MemorySegment expected() {
        return memory.asSlice(PAYLOAD + length(), length());
    }

    void answer() {
        INT.setRelease(memory, STATE, DONE);
    }

    void refuse(String reason) {
        memory.setString(PAYLOAD, reason.substring(0, Math.min(reason.length(), LONGEST_REASON)));
        INT.setRelease(memory, STATE, REFUSED);
    }

    boolean isAnswered() {
        return (int) INT.getAcquire(memory, STATE) >= DONE;
    }

    boolean isRefused() {
        return (int) INT.getAcquire(memory, STATE) == REFUSED;
    }

    String reason() {
        return memory.getString(PAYLOAD);
    }
}
