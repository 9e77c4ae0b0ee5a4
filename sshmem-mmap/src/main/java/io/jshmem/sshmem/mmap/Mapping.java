package io.jshmem.sshmem.mmap;

import io.jshmem.os.BulkCopy;
import io.jshmem.os.Errno;
import io.jshmem.os.MappedRange;
import io.jshmem.os.Mappings;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A file's one mapping in this process, which lasts while its owner or any attachment uses it. PEs that are threads
 * share it: 256 of them would otherwise need more mappings than vm.max_map_count allows. Their attachments share an
 * arena too, since closing one stops every thread.
 */
final class Mapping {
    private final SegmentKey key;
    private final long address;
    private final MappedRange range;
    private final Users owner = new Users();
    private final Users neighbours = new Users();

    Mapping(BackingFile file) {
        key = file.key();
        address = Mappings.mapAligned(file.fd(), key.fileLength(), Math.max(SharedSegment.ALIGNMENT, key.pageSize()));
        if (address < 0) {
            String limits = key.pageSize() > Mappings.PAGE_SIZE ? "vm.nr_hugepages" : "ulimit -v and vm.max_map_count";
            String hint = address == -Errno.ENOMEM ? "; check " + limits : "";
            throw file.exhausted("map", key.byteSize(), Errno.describe(address) + hint);
        }
        range = MappedRange.adopt(address, key.fileLength());
    }

    Attachment forOwner() {
        return join(owner);
    }

    /** The caller makes sure that the mapping is new, or still in use. */
    Attachment forNeighbour() {
        return join(neighbours);
    }

    @SuppressWarnings("MustBeClosedChecker") // The last user to leave closes it.
    private synchronized Attachment join(Users users) {
        if (users.arena == null) {
            users.arena = Arena.ofShared();
        }
        users.count++;
        return new Use(users, MemorySegment.ofAddress(address).reinterpret(key.byteSize(), users.arena, null));
    }

    private synchronized void leave(Users users) {
        if (users.count == 1 && users.arena != null) {
            // If native code still holds the memory this throws, and the mapping stays.
            BulkCopy.closeAfterCopies(users.arena);
            users.arena = null;
        }
        users.count--;
        if (owner.count + neighbours.count == 0) {
            range.release();
        }
    }

    private static final class Users {
        int count;

        @Nullable
        Arena arena;
    }

    private final class Use implements Attachment {
        private final Users users;
        private final MemorySegment memory;
        private final AtomicBoolean closed = new AtomicBoolean();

        Use(Users users, MemorySegment memory) {
            this.users = users;
            this.memory = memory;
        }

        @Override
        public MemorySegment memory() {
            return memory;
        }

        @Override
        public void close() {
            if (!closed.getAndSet(true)) {
                leave(users);
            }
        }
    }
}
