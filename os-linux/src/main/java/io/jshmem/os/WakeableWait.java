package io.jshmem.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Sleeps on a library's descriptor until that is readable, or another thread calls {@link #wake}. The wake-up is an
 * eventfd of our own, since a library may have none: {@code fi_cq_signal} is not implemented on Slingshot.
 */
public final class WakeableWait {
    static final int EFD_CLOEXEC = 0x80000;
    static final int EFD_NONBLOCK = 0x800;
    static final short POLLIN = 1;

    /** {@code struct pollfd}: the descriptor, then the events asked for and those that came. */
    static final int POLLFD_BYTES = 8;

    static final int EVENTS = 4;
    static final int RETURNED_EVENTS = 6;

    private static final LibcFunction POLL = LibcFunction.returningInt("poll");
    private static final LibcFunction READ = LibcFunction.returningLong("read");
    private static final LibcFunction WRITE = LibcFunction.returningLong("write");

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment entries = arena.allocate(2 * POLLFD_BYTES, Long.BYTES);
    private final MemorySegment one = arena.allocateFrom(JAVA_LONG, 1);
    private final MemorySegment count = arena.allocate(JAVA_LONG);
    private final int eventFd;

    /** Opens the eventfd. */
    public WakeableWait() {
        long result = LibcFunction.returningInt("eventfd").call(0, EFD_CLOEXEC | EFD_NONBLOCK);
        if (result < 0) {
            throw new IllegalStateException("cannot open an eventfd: " + Errno.describe(result));
        }
        eventFd = (int) result;
        entries.set(JAVA_SHORT, EVENTS, POLLIN);
        entries.set(JAVA_INT, POLLFD_BYTES, eventFd);
        entries.set(JAVA_SHORT, POLLFD_BYTES + EVENTS, POLLIN);
    }

    /** For one thread. Says whether {@code descriptor} is readable. */
    public boolean await(int descriptor, int millis) {
        entries.set(JAVA_INT, 0, descriptor);
        if (POLL.call(entries.address(), 2, millis) <= 0) {
            return false;
        }
        if (entries.get(JAVA_SHORT, POLLFD_BYTES + RETURNED_EVENTS) != 0) {
            READ.call(eventFd, count.address(), Long.BYTES);
        }
        return entries.get(JAVA_SHORT, RETURNED_EVENTS) != 0;
    }

    /** Ends the sleep under way, or else the next. */
    public void wake() {
        WRITE.call(eventFd, one.address(), Long.BYTES);
    }

    /** No thread uses it any more. */
    public void close() {
        LibcFunction.returningInt("close").call(eventFd);
    }
}
