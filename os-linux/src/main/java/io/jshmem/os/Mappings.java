package io.jshmem.os;

/** Shared mappings of files, by address. Each call returns minus errno on failure. */
public final class Mappings {
    static final int PROT_NONE = 0;
    static final int PROT_READ_WRITE = 3;
    static final int MAP_SHARED = 1;
    static final int MAP_PRIVATE = 2;
    static final int MAP_FIXED = 0x10;
    static final int MAP_ANONYMOUS = 0x20;
    static final int MAP_NORESERVE = 0x4000;
    static final int MADV_NORMAL = 0;
    static final int MADV_POPULATE_WRITE = 23;
    static final int MADV_COLLAPSE = 25;

    private static final LibcFunction MMAP = LibcFunction.returningLong("mmap");
    private static final LibcFunction MUNMAP = LibcFunction.returningInt("munmap");
    private static final LibcFunction MADVISE = LibcFunction.returningInt("madvise");

    /** The size of an ordinary page. */
    public static final long PAGE_SIZE =
            LibcFunction.returningInt("getpagesize").call();

    private Mappings() {}

    /** Maps {@code length} bytes, whole pages, at a multiple of {@code alignment}, and returns the address. */
    public static long mapAligned(int fd, long length, long alignment) {
        long span = length + alignment;
        long reserved = MMAP.call(0, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (reserved < 0) {
            return reserved;
        }
        long lead = -reserved & (alignment - 1);
        long address = MMAP.call(reserved + lead, length, PROT_READ_WRITE, MAP_SHARED | MAP_FIXED, fd, 0);
        if (address < 0) {
            unmap(reserved, span);
            return address;
        }
        unmap(reserved, lead);
        unmap(address + length, alignment - lead);
        return address;
    }

    /** Unmaps a range, which may be empty. */
    public static void unmap(long address, long length) {
        if (length > 0) {
            MUNMAP.call(address, length);
        }
    }

    /** Puts pages that cost nothing until they are touched in the place of a mapping. */
    static int blank(long address, long length) {
        int flags = MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
        long result = MMAP.call(address, length, PROT_READ_WRITE, flags | MAP_PRIVATE, -1, 0);
        if (result < 0) {
            // Private pages count against ulimit -d, and shared ones do not.
            result = MMAP.call(address, length, PROT_READ_WRITE, flags | MAP_SHARED, -1, 0);
        }
        return (int) Math.min(result, 0);
    }

    /** Whether a range is mapped without a gap. A failed {@link #blank} may have left one. */
    static boolean isMapped(long address, long length) {
        return MADVISE.call(address, length, MADV_NORMAL) == 0;
    }

    /** Replaces the pages of an aligned range by huge ones. It needs Linux 6.1, and a backed page in each huge one. */
    public static int collapse(long address, long length) {
        return (int) MADVISE.call(address, length, MADV_COLLAPSE);
    }

    /** Faults in whole pages as writes would, but with an error for a SIGBUS. Before Linux 5.14 it is EINVAL. */
    public static int populate(long address, long length) {
        return (int) MADVISE.call(address, length, MADV_POPULATE_WRITE);
    }
}
