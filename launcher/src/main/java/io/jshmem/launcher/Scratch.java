package io.jshmem.launcher;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Where the launcher may write. */
final class Scratch {
    /** A socket's path has at most 107 bytes, of which the launcher adds 30. */
    private static final int LONGEST_SOCKET_FOLDER = 70;

    private static final Path TMP = Path.of("/tmp");

    private Scratch() {}

    static Path forSockets() {
        Path folder = temporary();
        return folder.toString().length() <= LONGEST_SOCKET_FOLDER ? folder : TMP;
    }

    /** In the cache that {@code bin/jshmem} names or, for a user without one, in a private temporary folder. */
    static Path forPrograms() {
        String cache = System.getProperty("jshmem.internal.cache", "");
        if (!cache.isEmpty()) {
            Path folder = Path.of(cache, "programs").toAbsolutePath();
            if (madePrivately(folder) && Files.isWritable(folder)) {
                return folder;
            }
        }
        try {
            Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
            Path folder = temporary().resolve("jshmem-programs-" + user);
            if (madePrivately(folder) && user.equals(Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS))) {
                return folder;
            }
        } catch (IOException _) {
            // The advice is the same.
        }
        throw new SetupException("found no place for compiled classes, in the cache or in " + temporary()
                + ". Set JSHMEM_CACHE to a writable folder.");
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
        return !folder.isEmpty() && Files.isDirectory(Path.of(folder))
                ? Path.of(folder).toAbsolutePath()
                : TMP;
    }
}
