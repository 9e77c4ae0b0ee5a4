package io.jshmem.os;

import java.lang.foreign.MemorySegment;

/** Requests to a driver. */
public final class Ioctl {
    private static final PinningFunction IOCTL = new PinningFunction("ioctl");

    private Ioctl() {}

    /**
     * Passes {@code argument}, which the caller keeps alive, and keeps {@code pinned} alive itself. Returns the result,
     * or minus errno.
     */
    public static int call(int fd, long request, MemorySegment argument, MemorySegment pinned) {
        int result;
        do {
            result = IOCTL.call(pinned, fd, request, argument.address(), 0, 0);
        } while (result == -Errno.EINTR);
        return result;
    }
}
