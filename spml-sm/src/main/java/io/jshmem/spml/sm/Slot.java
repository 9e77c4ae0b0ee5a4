package io.jshmem.spml.sm;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.spml.common.Request;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.invoke.VarHandle;

/**
 * One {@link Request}, whose reply replaces its data. A word atomic fits the first cache line.
 *
 * <pre>FREE -requester-> CLAIMED -owner-> DONE or REFUSED -requester-> FREE</pre>
 */
record Slot(int index, MemorySegment memory) {
    static final int PAYLOAD_BYTES = 64 << 10;
    static final StructLayout LAYOUT = structLayout(
            JAVA_INT.withName("state"),
            paddingLayout(4),
            JAVA_LONG.withName("code"),
            JAVA_LONG.withName("region"),
            JAVA_LONG.withName("offset"),
            sequenceLayout(PAYLOAD_BYTES, JAVA_BYTE).withName("payload"),
            paddingLayout(96));

    private static final long STATE = offsetOf("state");
    private static final long CODE = offsetOf("code");
    private static final long REGION = offsetOf("region");
    private static final long OFFSET = offsetOf("offset");
    static final long PAYLOAD = offsetOf("payload");
    private static final VarHandle INT = JAVA_INT.varHandle();

    private static final int FREE = 0;
    private static final int CLAIMED = 1;
    private static final int DONE = 2;
    private static final int REFUSED = 3;
    private static final int LONGEST_REASON = 1000;

    private static long offsetOf(String field) {
        return LAYOUT.byteOffset(groupElement(field));
    }

    boolean tryClaim() {
        return (int) INT.getOpaque(memory, STATE) == FREE && INT.compareAndSet(memory, STATE, FREE, CLAIMED);
    }

    void release() {
        INT.setRelease(memory, STATE, FREE);
    }

    void address(long code, long region, long offset) {
        memory.set(JAVA_LONG, CODE, code);
        memory.set(JAVA_LONG, REGION, region);
        memory.set(JAVA_LONG, OFFSET, offset);
    }

    long code() {
        return memory.get(JAVA_LONG, CODE);
    }

    long region() {
        return memory.get(JAVA_LONG, REGION);
    }

    long offset() {
        return memory.get(JAVA_LONG, OFFSET);
    }

    long length() {
        return Request.length(code());
    }

    MemorySegment data() {
        return memory.asSlice(PAYLOAD, length());
    }

    MemorySegment comparands() {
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
