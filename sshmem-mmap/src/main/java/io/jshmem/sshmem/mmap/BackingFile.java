package io.jshmem.sshmem.mmap;

import io.jshmem.os.Errno;
import io.jshmem.os.Mappings;
import io.jshmem.os.MemoryFiles;
import io.jshmem.os.Nonce;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.NoMemoryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The open memfd or file behind a segment.
 *
 * @param named whether it has a name of ours to remove
 */
record BackingFile(int fd, SegmentKey key, boolean named) implements AutoCloseable {
    private static final String PROC = "/proc/";

    static BackingFile createMemfd(long byteSize) {
        long nonce = Nonce.next();
        int fd = MemoryFiles.createAnonymous(SegmentKey.fileName(nonce));
        if (fd < 0) {
            throw new NoMemoryException("cannot create a memfd: " + Errno.describe(fd) + ". Raise ulimit -n, or set "
                    + MmapSettings.BACKING + " = file.");
        }
        // Within a PID namespace, getpid() may not be the number that /proc goes by.
        String path = String.join("/", "/proc", linkTarget("/proc/self"), "fd", Integer.toString(fd));
        return new BackingFile(fd, new SegmentKey(nonce, byteSize, Mappings.PAGE_SIZE, path), false).sized();
    }

    static BackingFile createIn(Path directory, long byteSize) {
        long nonce = Nonce.next();
        String path = directory.resolve(SegmentKey.fileName(nonce)).toString();
        long pageSize = pageSizeIn(directory);
        int fd = MemoryFiles.createPrivate(path);
        if (fd < 0) {
            throw new NoMemoryException("cannot create a file in " + directory + ": " + Errno.describe(fd) + ". Set "
                    + MmapSettings.DIRECTORY + " to a directory that you can write to.");
        }
        return new BackingFile(fd, new SegmentKey(nonce, byteSize, pageSize, path), true).sized();
    }

    /** Opens a neighbour's file. */
    static BackingFile open(SegmentKey key) {
        boolean memfd = key.path().startsWith(PROC);
        String name = SegmentKey.fileName(key.nonce());
        // The descriptor may have been reused, and merely opening a device or a pipe has effects.
        String target = memfd ? linkTarget(key.path()) : "";
        if (!target.isEmpty() && !target.contains(name)) {
            throw released(key);
        }
        int fd = MemoryFiles.open(key.path());
        if (fd < 0) {
            String remedy = memfd
                    ? "If PEs run in different containers or groups, set " + MmapSettings.BACKING + " = file."
                    : "All PEs of a node must run as one user and see the same " + MmapSettings.DIRECTORY + ".";
            throw new ComponentException("cannot open a neighbour's segment at " + key.path() + ": "
                    + Errno.describe(fd) + ". Its PE may have ended. " + remedy);
        }
        boolean same = !memfd
                || linkTarget("/proc/self/fd/".concat(Integer.toString(fd))).contains(name);
        if (!same || MemoryFiles.length(fd) != key.fileLength()) {
            MemoryFiles.close(fd);
            throw released(key);
        }
        return new BackingFile(fd, key, false);
    }

    /** Where a symbolic link leads; empty if it cannot be read. */
    static String linkTarget(String link) {
        try {
            return Files.readSymbolicLink(Path.of(link)).toString();
        } catch (IOException _) {
            return "";
        }
    }

    /** Names the place of the pages, and what to do when there are too few. */
    NoMemoryException exhausted(String verb, long bytes, String cause) {
        String where = named ? "in " + Path.of(key.path()).getParent() : "of shared memory";
        String remedy = named
                ? "Make room there, or set " + MmapSettings.DIRECTORY + " to a larger file system."
                : "Allocate less, or run fewer PEs on this node.";
        return new NoMemoryException("cannot " + verb + " " + bytes + " bytes " + where + ": " + cause + ". " + remedy);
    }

    void removeName() {
        if (named) {
            MemoryFiles.unlink(key.path());
        }
    }

    @Override
    public void close() {
        removeName();
        MemoryFiles.close(fd);
    }

    private BackingFile sized() {
        int result = MemoryFiles.setLength(fd, key.fileLength());
        if (result < 0) {
            close();
            throw exhausted("create", key.byteSize(), Errno.describe(result));
        }
        return this;
    }

    private static long pageSizeIn(Path directory) {
        try {
            var store = Files.getFileStore(directory);
            return store.type().equals("hugetlbfs") ? store.getBlockSize() : Mappings.PAGE_SIZE;
        } catch (IOException _) {
            // Creating the file reports a bad directory, and some containers hide their mounts.
            return Mappings.PAGE_SIZE;
        }
    }

    private static ComponentException released(SegmentKey key) {
        return new ComponentException("a neighbour's segment is no longer at " + key.path()
                + ": its PE has released it, or runs in another PID namespace, which needs " + MmapSettings.BACKING
                + " = file.");
    }
}
