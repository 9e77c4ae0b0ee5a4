package io.jshmem.sshmem.mmap;

import io.jshmem.spi.Settings;
import java.nio.file.Files;
import java.nio.file.Path;

/** The provider's settings, checked. */
record MmapSettings(Backing backing, Path directory, boolean hugePages) {
    static final String BACKING = "sshmem.mmap.backing";
    static final String DIRECTORY = "sshmem.mmap.directory";
    static final String HUGE_PAGES = "sshmem.mmap.huge-pages";

    enum Backing {
        AUTO,
        MEMFD,
        FILE
    }

    static MmapSettings of(Settings settings) {
        Backing backing = switch (settings.getString(BACKING)) {
            case "auto" -> Backing.AUTO;
            case "memfd" -> Backing.MEMFD;
            case "file" -> Backing.FILE;
            default -> throw settings.invalid(BACKING, "it must be auto, memfd or file");
        };
        String given = settings.getString(DIRECTORY);
        Path directory = Path.of(given.isEmpty() ? System.getProperty("java.io.tmpdir") : given);
        if (!given.isEmpty() && !Files.isDirectory(directory)) {
            throw settings.invalid(DIRECTORY, "there is no such directory");
        }
        // Neighbours open the file by this name, from working directories of their own.
        return new MmapSettings(backing, directory.toAbsolutePath(), settings.getBoolean(HUGE_PAGES));
    }
}
