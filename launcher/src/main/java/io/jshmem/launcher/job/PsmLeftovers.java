package io.jshmem.launcher.job;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;

/**
 * Removes the 4 MiB that libpsm2 keeps in {@code /dev/shm} for a process, and leaves there if that is killed. On a card
 * the file's name does not tell whose it is, but it starts with a {@code struct am_ctl_nodeinfo}, which does.
 *
 * <pre>version (2) | is initialised (2) | process id (4)</pre>
 */
final class PsmLeftovers {
    private static final int PID = 4;

    private PsmLeftovers() {}

    /** The processes have ended. An older file with one of their ids is from another namespace, or an earlier life of the id. */
    static void remove(Path folder, Set<Long> pids, Instant jobStart) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "psm2_shm.*")) {
            for (Path file : files) {
                removeIfOurs(file, pids, jobStart);
            }
        } catch (IOException | DirectoryIteratorException _) {
            // A system without that folder has no such files.
        }
    }

    private static void removeIfOurs(Path file, Set<Long> pids, Instant jobStart) {
        try {
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                    && !Files.getLastModifiedTime(file).toInstant().isBefore(jobStart)
                    && pids.contains(ownerOf(file))) {
                Files.delete(file);
            }
        } catch (IOException _) {
            // Another user's, or gone meanwhile.
        }
    }

    private static long ownerOf(Path file) throws IOException {
        byte[] head = new byte[PID + Integer.BYTES];
        try (InputStream in = Files.newInputStream(file)) {
            var _ = in.readNBytes(head, 0, head.length);
        }
        return ByteBuffer.wrap(head).order(ByteOrder.nativeOrder()).getInt(PID);
    }
}
