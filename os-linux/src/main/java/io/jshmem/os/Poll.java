package io.jshmem.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;

/** Sleeping on a file descriptor. */
public final class Poll {
    static final StructLayout POLLFD = MemoryLayout.structLayout(
            JAVA_INT.withName("fd"), JAVA_SHORT.withName("events"), JAVA_SHORT.withName("revents"));
    static final long EVENTS = POLLFD.byteOffset(PathElement.groupElement("events"));
    static final short POLLIN = 1;

    private static final LibcFunction POLL = LibcFunction.returningInt("poll");

    private Poll() {}

    /** Sleeps until {@code fd} can be read, for at most {@code millis}, and says whether it can. */
    public static boolean awaitReadable(int fd, int millis) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment entry = arena.allocate(POLLFD);
            entry.set(JAVA_INT, 0, fd);
            entry.set(JAVA_SHORT, EVENTS, POLLIN);
            return POLL.call(entry.address(), 1, millis) > 0;
        }
    }
}
