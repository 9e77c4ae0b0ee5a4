package io.jshmem.sshmem.mmap;

import io.jshmem.os.Errno;
import io.jshmem.os.Mappings;
import io.jshmem.os.MemoryFiles;
import io.jshmem.os.Warning;
import io.jshmem.spi.sshmem.SharedSegment;

/** Asks the kernel for transparent huge pages, which it does not give to shared memory unasked. */
final class HugePages {
    static final long SIZE = SharedSegment.ALIGNMENT;

    private final Warning refused;

    HugePages(int myPe) {
        refused = new Warning(myPe);
    }

    /** Backs the whole huge pages from {@code offset} on, which is a multiple of {@link #SIZE}, as far as it can. */
    void back(BackingFile file, long address, long offset, long length) {
        for (long at = offset; at + SIZE <= offset + length; at += SIZE) {
            // The kernel copies the pages that are there, and needs one. The caller reports a lack of memory.
            if (MemoryFiles.reserve(file.fd(), at, Mappings.PAGE_SIZE) < 0) {
                return;
            }
            int result = Mappings.collapse(address + at, SIZE);
            if (result < 0) {
                refused.giveOnce("the heap gets ordinary pages, as the kernel refused a huge one: "
                        + Errno.describe(result) + ". " + MmapSettings.HUGE_PAGES + " needs Linux 6.1, a memfd or a"
                        + " tmpfs, free memory in pieces of 2 MiB, and a"
                        + " /sys/kernel/mm/transparent_hugepage/shmem_enabled other than deny.");
                return;
            }
        }
    }
}
