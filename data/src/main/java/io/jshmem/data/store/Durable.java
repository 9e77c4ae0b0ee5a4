package io.jshmem.data.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** File operations whose effect outlasts a loss of power. */
public final class Durable {
    private Durable() {}

    /** Replaces a file, or gives a folder a name that is free, in one step. */
    public static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        syncFolder(folderOf(to));
    }

    public static Path folderOf(Path path) {
        return Objects.requireNonNullElse(path.toAbsolutePath().getParent(), path);
    }

    /** Opens a file that member 0 has made. */
    public static FileChannel openShared(Path file, OpenOption how) throws IOException {
        try {
            return FileChannel.open(file, how);
        } catch (NoSuchFileException e) {
            throw new IOException(
                    "cannot see " + file + ", which PE 0 has made. All PEs must name one folder that they share.", e);
        }
    }

    /** The file is for messages. */
    public static void writeFully(FileChannel channel, ByteBuffer bytes, long position, Path file) throws IOException {
        try {
            while (bytes.hasRemaining()) {
                position += channel.write(bytes, position);
            }
        } catch (IOException e) {
            throw new IOException("cannot write " + file + ": " + e, e);
        }
    }

    /** The file is for messages. */
    public static void readFully(FileChannel channel, ByteBuffer bytes, long position, Path file) throws IOException {
        while (bytes.hasRemaining()) {
            int count = channel.read(bytes, position);
            if (count < 0) {
                throw new IOException(file + " shrank while it was read. Keep writers away from it.");
            }
            position += count;
        }
    }

    static void createFolders(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createFolders(folderOf(folder));
            Files.createDirectories(folder);
            syncFolder(folderOf(folder));
        }
    }

    /** Windows cannot open a folder. */
    static void syncFolder(Path folder) throws IOException {
        if (isUnix(folder)) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
    }

    static boolean isUnix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("unix");
    }
}
