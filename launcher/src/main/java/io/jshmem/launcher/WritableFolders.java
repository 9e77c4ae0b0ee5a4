package io.jshmem.launcher;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/** Where the launcher may write. */
final class WritableFolders {
    /** A socket's path has at most 107 bytes, of which the launcher adds 30. */
    private static final int LONGEST_SOCKET_FOLDER = 70;

    private static final Path TMP = Path.of("/tmp");

    private WritableFolders() {}

    static Path forSockets() {
        Path folder = temporary();
        return folder.toString().length() <= LONGEST_SOCKET_FOLDER ? folder : TMP;
    }

    /** In the cache that {@code bin/jshmem} names; empty if there is none, or it cannot be written. */
    static Optional<Path> cacheForPrograms() {
        String cache = System.getProperty("jshmem.internal.cache", "");
        try {
            Path folder = Path.of(cache, "programs").toAbsolutePath();
            return !cache.isEmpty() && madePrivately(folder) && Files.isWritable(folder)
                    ? Optional.of(folder)
                    : Optional.empty();
        } catch (InvalidPathException _) {
            // The home folder's name is no text in this locale.
            return Optional.empty();
        }
    }

    /** A private temporary folder, for a user whose cache is missing or full. */
    static Path temporaryForPrograms() throws IOException {
        Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        Path folder = temporary().resolve("jshmem-programs-" + user);
        if (!madePrivately(folder) || !user.equals(Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS))) {
            throw new IOException(folder + " cannot be made, or is another user's");
        }
        return folder;
    }

    private static boolean madePrivately(Path folder) {
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private static Path temporary() {
        String folder = System.getenv().getOrDefault("TMPDIR", "");
        return new File(folder).isDirectory() && !folder.isEmpty()
                ? Path.of(folder).toAbsolutePath()
                : TMP;
    }
}
