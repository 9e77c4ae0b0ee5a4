package io.jshmem.smsc.knem;

import io.jshmem.os.Errno;
import io.jshmem.os.Ioctl;
import io.jshmem.os.MemoryFiles;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.NoMemoryException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.StampedLock;

/** An open descriptor of the driver, and its four requests. Any thread may call it. */
final class KnemDevice implements AutoCloseable {
    private final boolean offersDma;

    /** Keeps a request from reaching whatever reuses the descriptor's number. */
    private final StampedLock inUse = new StampedLock();

    private int fd;

    KnemDevice(String path) {
        fd = MemoryFiles.open(path);
        if (fd < 0) {
            throw new ComponentException("cannot open " + path + ": " + Errno.describe(fd)
                    + ". It must be readable and writable; its group is often rdma.");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = arena.allocate(KnemAbi.INFO);
            int result = request(KnemAbi.GET_INFO, info, MemorySegment.NULL);
            int abi = (int) KnemAbi.INFO_ABI.get(info);
            if (result < 0 || abi != KnemAbi.VERSION) {
                MemoryFiles.close(fd);
                throw new ComponentException(
                        result < 0
                                ? path + " is no KNEM device: " + Errno.describe(result) + ". Check "
                                        + KnemComponent.DEVICE + "."
                                : String.format(
                                        Locale.ROOT,
                                        "%s has ABI version 0x%x, and jshmem needs 0x%x. Install KNEM 1.1.",
                                        path,
                                        abi,
                                        KnemAbi.VERSION));
            }
            offersDma = ((int) KnemAbi.INFO_FEATURES.get(info) & KnemAbi.FEATURE_DMA) != 0;
        }
    }

    boolean offersDma() {
        return offersDma;
    }

    /** Pins the parts, which then read as one range, and returns their cookie. */
    long createRegion(List<MemorySegment> parts, boolean writable) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment create = arena.allocate(KnemAbi.CREATE);
            KnemAbi.CREATE_VECTORS.set(create, vectors(arena, parts));
            KnemAbi.CREATE_VECTOR_COUNT.set(create, parts.size());
            KnemAbi.CREATE_PROTECTION.set(create, KnemAbi.PROT_READ | (writable ? KnemAbi.PROT_WRITE : 0));
            int result = request(KnemAbi.CREATE_REGION, create, MemorySegment.NULL);
            if (result < 0) {
                String message = "KNEM cannot pin a region: " + Errno.describe(result);
                throw result == -Errno.ENOMEM ? new NoMemoryException(message) : new ComponentException(message);
            }
            return (long) KnemAbi.CREATE_COOKIE.get(create);
        }
    }

    /** Unpins a region. It fails only if the region is gone already, as it is once the device is closed. */
    void destroyRegion(long cookie) {
        try (Arena arena = Arena.ofConfined()) {
            request(KnemAbi.DESTROY_REGION, arena.allocateFrom(ValueLayout.JAVA_LONG, cookie), MemorySegment.NULL);
        }
    }

    /** Copies native {@code local} to a region of {@code pe} if {@code outward}, else from it, and waits. */
    void copy(int pe, long cookie, long offset, MemorySegment local, boolean outward, boolean dma) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment copy = arena.allocate(KnemAbi.COPY);
            KnemAbi.COPY_VECTORS.set(copy, vectors(arena, List.of(local)));
            KnemAbi.COPY_VECTOR_COUNT.set(copy, 1);
            KnemAbi.COPY_WRITE.set(copy, outward ? 1 : 0);
            KnemAbi.COPY_COOKIE.set(copy, cookie);
            KnemAbi.COPY_OFFSET.set(copy, offset);
            KnemAbi.COPY_FLAGS.set(copy, dma ? KnemAbi.FLAG_DMA : 0);
            int result = request(KnemAbi.INLINE_COPY, copy, local);
            int status = (int) KnemAbi.COPY_STATUS.get(copy);
            if (result < 0 || status != KnemAbi.STATUS_SUCCESS) {
                throw copyFailure(pe, result, status);
            }
        }
    }

    private static ComponentException copyFailure(int pe, int result, int status) {
        String start = "KNEM cannot copy with PE " + pe + ": ";
        return switch (-result) {
            case Errno.EINVAL -> new AccessRefusedException(start + "its region was freed, or it has ended");
            case Errno.EACCES -> new AccessRefusedException(start + "its region is read-only");
            case 0 -> new ComponentException(start + "the driver reports status " + status + ", not success");
            default -> new ComponentException(start + Errno.describe(result));
        };
    }

    private static long vectors(Arena arena, List<MemorySegment> parts) {
        MemorySegment vectors = arena.allocate(KnemAbi.IOVEC, parts.size());
        for (int i = 0; i < parts.size(); i++) {
            MemorySegment vector = vectors.asSlice(i * KnemAbi.IOVEC.byteSize());
            KnemAbi.IOVEC_BASE.set(vector, parts.get(i).address());
            KnemAbi.IOVEC_LENGTH.set(vector, parts.get(i).byteSize());
        }
        return vectors.address();
    }

    private int request(long number, MemorySegment argument, MemorySegment pinned) {
        long stamp = inUse.readLock();
        try {
            return fd < 0 ? -Errno.EBADF : Ioctl.call(fd, number, argument, pinned);
        } finally {
            inUse.unlockRead(stamp);
        }
    }

    @Override
    public void close() {
        long stamp = inUse.writeLock();
        if (fd >= 0) {
            MemoryFiles.close(fd);
            fd = -1;
        }
        inUse.unlockWrite(stamp);
    }
}
