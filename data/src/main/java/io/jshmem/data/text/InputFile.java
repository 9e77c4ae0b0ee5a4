package io.jshmem.data.text;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A file to read, and its size when it was listed. What is appended later is not read. */
public record InputFile(Path path, long size) {
    /** A folder stands for its files by name, without the hidden ones and markers such as {@code _SUCCESS}. */
    public static List<InputFile> list(List<Path> filesOrFolders) throws IOException {
        List<InputFile> files = new ArrayList<>();
        for (Path given : filesOrFolders) {
            for (Path path : Files.isDirectory(given) ? contentsOf(given) : List.of(given)) {
                BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
                if (attributes.isDirectory()) {
                    throw new IOException(path + " is a subfolder, which is not searched. Name it, or its files.");
                } else if (!attributes.isRegularFile()) {
                    throw new IOException(path + " is a pipe or a device, which cannot be split. Save it as a file.");
                }
                files.add(new InputFile(path, attributes.size()));
            }
        }
        return files;
    }

    private static List<Path> contentsOf(Path folder) throws IOException {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.filter(path ->
                            !nameOf(path).startsWith(".") && !nameOf(path).startsWith("_"))
                    .sorted(Comparator.comparing(InputFile::nameOf))
                    .toList();
        }
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }

    public String name() {
        return nameOf(path);
    }

    boolean isCompressed() {
        return name().toLowerCase(Locale.ROOT).endsWith(".gz");
    }
}
