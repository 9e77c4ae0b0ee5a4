package io.jshmem.runtime.message;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One file that holds many streams of bytes, each a chain of blocks that are reused once read. It is made on first use, for
 * its user alone, and loses its name before a byte is written, so that no ending leaves it behind. It is a {@code
 * RandomAccessFile}, since an interrupt would close a channel. The caller lets one thread in at a time.
 */
final class SpillFile {
    private static final int BLOCK_BYTES = 1 << 20;

    private final Path folder;
    private final BitSet used = new BitSet();
    private @Nullable RandomAccessFile file;

    /** Where a file that is open cannot be removed, as on Windows. */
    private @Nullable Path stillNamed;

    private int lowestFree;

    SpillFile(Path folder) {
        this.folder = folder;
    }

    void close() {
        try {
            if (file != null) {
                file.close();
            }
            if (stillNamed != null) {
                Files.deleteIfExists(stillNamed);
            }
        } catch (IOException _) {
            // Nothing in it is needed any more.
        }
        file = null;
        stillNamed = null;
    }

    private RandomAccessFile at(int block, int offset) throws IOException {
        if (file == null) {
            Path path = Files.createTempFile(folder, "jshmem-mail-", null);
            stillNamed = path;
            file = new RandomAccessFile(path.toFile(), "rw");
            stillNamed = path.toFile().delete() ? null : path;
        }
        file.seek((long) block * BLOCK_BYTES + offset);
        return file;
    }

    private void free(int block) {
        used.clear(block);
        lowestFree = Math.min(lowestFree, block);
    }

    /** First in, first out. */
    final class Stream {
        private final ArrayDeque<Integer> blocks = new ArrayDeque<>();
        private int readAt;
        private int writeAt = BLOCK_BYTES;

        void write(byte[] bytes, int length) throws IOException {
            for (int done = 0, piece; done < length; done += piece, writeAt += piece) {
                if (writeAt == BLOCK_BYTES) {
                    lowestFree = used.nextClearBit(lowestFree);
                    used.set(lowestFree);
                    blocks.add(lowestFree);
                    writeAt = 0;
                }
                piece = Math.min(length - done, BLOCK_BYTES - writeAt);
                at(blocks.getLast(), writeAt).write(bytes, done, piece);
            }
        }

        void read(byte[] bytes, int length) throws IOException {
            for (int done = 0, piece; done < length; done += piece, readAt += piece) {
                if (readAt == BLOCK_BYTES) {
                    free(blocks.remove());
                    readAt = 0;
                }
                piece = Math.min(length - done, BLOCK_BYTES - readAt);
                at(blocks.getFirst(), readAt).readFully(bytes, done, piece);
            }
        }

        /** The last stream to go closes the file, which gives its room back. */
        void clear() {
            blocks.forEach(SpillFile.this::free);
            blocks.clear();
            readAt = 0;
            writeAt = BLOCK_BYTES;
            if (used.isEmpty()) {
                close();
            }
        }
    }
}
