package io.jshmem.spml.sm;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.jshmem.os.Futex;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.invoke.VarHandle;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The shared memory in which neighbours leave requests for a PE. {@link RegionDescription}'s format is its version.
 *
 * <pre>posted | copying | asleep, closed, attached | slot 0 | ... | slot 7</pre>
 *
 * <p>A requester claims a {@link Slot}, fills it and sets its bit in {@code posted}. Whichever of the owner's threads
 * clears that bit serves the request, so neither side takes a lock.
 */
final class RequestSlots {
    static final int SLOTS = 8;
    private static final StructLayout LAYOUT = structLayout(
            JAVA_INT.withName("posted"),
            paddingLayout(124),
            JAVA_INT.withName("copying"),
            paddingLayout(124),
            JAVA_INT.withName("asleep"),
            JAVA_INT.withName("closed"),
            JAVA_INT.withName("attached"),
            paddingLayout(116),
            sequenceLayout(SLOTS, Slot.LAYOUT).withName("slots"));
    private static final long POSTED = LAYOUT.byteOffset(groupElement("posted"));
    private static final long COPYING = LAYOUT.byteOffset(groupElement("copying"));
    private static final long ASLEEP = LAYOUT.byteOffset(groupElement("asleep"));
    private static final long CLOSED = LAYOUT.byteOffset(groupElement("closed"));
    private static final long ATTACHED = LAYOUT.byteOffset(groupElement("attached"));
    private static final long FIRST_SLOT = LAYOUT.byteOffset(groupElement("slots"));
    private static final VarHandle INT = JAVA_INT.varHandle();

    static final long BYTES = Math.ceilDiv(LAYOUT.byteSize(), 4096) * 4096;

    private final MemorySegment memory;

    RequestSlots(MemorySegment memory) {
        this.memory = memory;
    }

    Slot slot(int index) {
        return new Slot(index, memory.asSlice(FIRST_SLOT + index * Slot.LAYOUT.byteSize(), Slot.LAYOUT));
    }

    /** Claims a free slot. Starting from different ones keeps requesters off each other's cache lines. */
    @Nullable
    Slot tryClaim(int preferred) {
        for (int i = 0; i < SLOTS; i++) {
            Slot slot = slot((preferred + i) % SLOTS);
            if (slot.tryClaim()) {
                return slot;
            }
        }
        return null;
    }

    void post(Slot slot) {
        var _ = (int) INT.getAndBitwiseOr(memory, POSTED, 1 << slot.index());
    }

    boolean hasPosts() {
        return (int) INT.getVolatile(memory, POSTED) != 0;
    }

    /** The slots that the caller must now serve, a bit each. */
    int takePosts() {
        return hasPosts() ? (int) INT.getAndSet(memory, POSTED, 0) : 0;
    }

    /** The progress thread calls this, looks once more for work, and only then calls {@link #sleep()}. */
    void setAsleep(boolean asleep) {
        INT.setVolatile(memory, ASLEEP, asleep ? 1 : 0);
    }

    void sleep() {
        Futex.await(memory, ASLEEP, 1, TimeUnit.HOURS.toNanos(1));
    }

    /** Wakes the progress thread, if it sleeps. */
    void ring() {
        if ((int) INT.getVolatile(memory, ASLEEP) == 1 && INT.compareAndSet(memory, ASLEEP, 1, 0)) {
            Futex.wakeAll(memory, ASLEEP);
        }
    }

    /** Counts a neighbour that has mapped these slots, and returns how many have. */
    int countAttached() {
        return (int) INT.getAndAdd(memory, ATTACHED, 1) + 1;
    }

    int attached() {
        return (int) INT.getVolatile(memory, ATTACHED);
    }

    /** Counts single copies to or from the owner as they start (1) and end (-1), and returns those under way. */
    int countCopies(int change) {
        return (int) INT.getAndAdd(memory, COPYING, change) + change;
    }

    void markClosed() {
        INT.setVolatile(memory, CLOSED, 1);
    }

    boolean isClosed() {
        return (int) INT.getVolatile(memory, CLOSED) != 0;
    }
}
