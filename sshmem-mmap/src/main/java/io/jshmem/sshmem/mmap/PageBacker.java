package io.jshmem.sshmem.mmap;

import io.jshmem.os.Errno;
import io.jshmem.os.Mappings;
import io.jshmem.os.MemoryFiles;
import io.jshmem.os.NodeMemory;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Backs a segment's pages, each once. One thread at a time may use it. */
final class PageBacker {
    private static final long GRANULE = 64 << 10;

    /** Neighbours back their segments at the same time, so free memory is looked at again after this much. */
    private static final long STEP = 16 << 20;

    private final BackingFile file;
    private final long address;
    private final long granule;
    private final @Nullable HugePages hugePages;
    private final BitSet backed = new BitSet();

    /** The granules backed since the last look at free memory. */
    private int unchecked;

    PageBacker(BackingFile file, long address, @Nullable HugePages hugePages) {
        this.file = file;
        this.address = address;
        // On hugetlbfs every page is huge already.
        this.hugePages = file.key().pageSize() < HugePages.SIZE ? hugePages : null;
        // The second term keeps the granules of a huge segment few.
        long least = Math.max(GRANULE, Long.highestOneBit(file.key().byteSize()) >> 24);
        granule = Math.max(least, this.hugePages == null ? file.key().pageSize() : HugePages.SIZE);
    }

    void back(long offset, long length) {
        if (length == 0) {
            return;
        }
        int end = (int) Math.ceilDiv(offset + length, granule);
        int step = (int) Math.ceilDiv(STEP, granule);
        for (int from = backed.nextClearBit((int) (offset / granule)); from < end; from = backed.nextClearBit(from)) {
            int next = backed.nextSetBit(from);
            int runEnd = next < 0 ? end : Math.min(next, end);
            unchecked += Math.min(runEnd - from, step);
            if (!file.named() && unchecked >= step) {
                unchecked = 0;
                requireFreeMemory((runEnd - from) * granule, length);
            }
            int to = Math.min(runEnd, from + step);
            long start = from * granule;
            int result = backRun(start, Math.min(to * granule, file.key().fileLength()) - start);
            if (result < 0) {
                throw file.exhausted("back", length, Errno.describe(result));
            }
            backed.set(from, to);
        }
    }

    private int backRun(long offset, long length) {
        if (hugePages != null) {
            hugePages.back(file, address, offset, length);
        }
        int reserved = MemoryFiles.reserve(file.fd(), offset, length);
        if (reserved == -Errno.EOPNOTSUPP) {
            int populated = Mappings.populate(address + offset, length);
            // Where the kernel has neither call, the pages stay unbacked.
            return populated == -Errno.EINVAL ? 0 : populated == -Errno.EFAULT ? -Errno.ENOSPC : populated;
        }
        if (reserved == 0 && !file.named()) {
            // One call is cheaper than a fault a page. On a disk it would only make every page dirty.
            Mappings.populate(address + offset, length);
        }
        return reserved;
    }

    /** A memfd has no limit of its own: past the machine's or the cgroup's memory, the kernel would kill a process. */
    private void requireFreeMemory(long needed, long request) {
        long free;
        try {
            NodeMemory node = NodeMemory.now();
            // An array is refused well before the runtime would end the job for want of memory.
            free = node.free() - node.margin() * 3 / 2;
        } catch (IOException _) {
            return;
        }
        if (needed > free) {
            throw file.exhausted("back", request, "the machine has only " + Math.max(0, free) + " bytes free");
        }
    }
}
