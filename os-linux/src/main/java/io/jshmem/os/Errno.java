package io.jshmem.os;

import java.lang.foreign.MemorySegment;

/** Linux's error numbers, which x86-64 and AArch64 share. */
public final class Errno {
    public static final int EPERM = 1;
    public static final int ENOENT = 2;
    public static final int ESRCH = 3;
    public static final int EINTR = 4;
    public static final int EBADF = 9;
    public static final int EAGAIN = 11;
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int EFAULT = 14;
    public static final int EINVAL = 22;
    public static final int ENOSPC = 28;
    public static final int ENOSYS = 38;
    public static final int EOPNOTSUPP = 95;

    private static final LibcFunction STRERROR = LibcFunction.returningLong("strerror");
    private static final int LONGEST_TEXT = 1024;

    private Errno() {}

    /** Describes an error number, or the negative result of a failed {@link LibcFunction#call}. */
    public static String describe(long errno) {
        long number = Math.abs(errno);
        MemorySegment text = MemorySegment.ofAddress(STRERROR.call(number)).reinterpret(LONGEST_TEXT);
        return text.getString(0) + " (errno " + number + ")";
    }
}
