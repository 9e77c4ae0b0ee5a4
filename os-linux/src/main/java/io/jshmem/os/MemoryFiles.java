package io.jshmem.os;

import java.lang.foreign.Arena;

/** Files that back shared memory, by descriptor, all close-on-exec. Each call returns minus errno on failure. */
public final class MemoryFiles {
    static final int O_RDWR = 2;
    static final int O_CREAT = 0x40;
    static final int O_EXCL = 0x80;
    static final int O_CLOEXEC = 0x80000;
    static final int MFD_CLOEXEC = 1;
    static final int SEEK_END = 2;
    static final int OWNER_ONLY = 0x180;

    private static final LibcFunction MEMFD_CREATE = LibcFunction.returningInt("memfd_create");
    private static final LibcFunction OPEN = LibcFunction.returningInt("open");
    private static final LibcFunction CLOSE = LibcFunction.returningInt("close");
    private static final LibcFunction UNLINK = LibcFunction.returningInt("unlink");
    private static final LibcFunction FTRUNCATE = LibcFunction.returningInt("ftruncate");
    private static final LibcFunction FALLOCATE = LibcFunction.returningInt("fallocate");
    private static final LibcFunction LSEEK = LibcFunction.returningLong("lseek");

    private MemoryFiles() {}

    /** Creates an empty memfd; the label shows in its link under {@code /proc}. */
    public static int createAnonymous(String label) {
        return withText(MEMFD_CREATE, label, MFD_CLOEXEC, 0);
    }

    /** Creates an empty file that only its owner can open. It must not exist. */
    public static int createPrivate(String path) {
        return withText(OPEN, path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, OWNER_ONLY);
    }

    /** Opens a file or device for reading and writing. */
    public static int open(String path) {
        return withText(OPEN, path, O_RDWR | O_CLOEXEC, 0);
    }

    /** Removes a file's name. */
    public static int unlink(String path) {
        return withText(UNLINK, path, 0, 0);
    }

    /** Closes a descriptor. Linux releases it whatever the result. */
    public static void close(int fd) {
        CLOSE.call(fd);
    }

    /** The file's length. */
    public static long length(int fd) {
        return LSEEK.call(fd, 0, SEEK_END);
    }

    /** Sets the length without taking any room. */
    public static int setLength(int fd, long length) {
        return uninterrupted(FTRUNCATE, fd, length);
    }

    /** Takes room for a range, and keeps its contents. */
    public static int reserve(int fd, long offset, long length) {
        return uninterrupted(FALLOCATE, fd, 0, offset, length);
    }

    private static int withText(LibcFunction function, String text, long second, long third) {
        try (Arena arena = Arena.ofConfined()) {
            return uninterrupted(function, arena.allocateFrom(text).address(), second, third);
        }
    }

    private static int uninterrupted(LibcFunction function, long... arguments) {
        long result;
        do {
            result = function.call(arguments);
        } while (result == -Errno.EINTR);
        return (int) result;
    }
}
