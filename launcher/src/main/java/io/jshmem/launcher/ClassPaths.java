package io.jshmem.launcher;

import io.jshmem.spi.SetupException;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Class paths as text and as lists of absolute paths. */
final class ClassPaths {
    private ClassPaths() {}

    /** As the {@code java} command reads it: {@code DIR/*} stands for the jars in DIR. */
    static List<Path> parse(String text) throws IOException {
        List<Path> entries = new ArrayList<>();
        for (String word : text.split(File.pathSeparator, -1)) {
            Path entry = LocaleCheck.absolute(word);
            if (!entry.endsWith("*")) {
                entries.add(entry);
            } else if (Files.isDirectory(entry.resolveSibling(""))) {
                entries.addAll(jarsIn(entry.resolveSibling("")));
            }
        }
        return entries;
    }

    /** In the order of their names, so that every PE has the same. */
    static List<Path> jarsIn(Path folder) throws IOException {
        if (!Files.isReadable(folder)) {
            throw new SetupException("cannot read the folder " + folder + ": permission denied");
        }
        List<Path> jars = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.toAbsolutePath())) {
            for (Path file : files) {
                if (file.toString().endsWith(".jar")) {
                    jars.add(file);
                }
            }
        }
        jars.sort(null);
        return jars;
    }

    static String join(List<Path> first, List<Path> second) {
        StringJoiner text = new StringJoiner(File.pathSeparator);
        for (List<Path> entries : List.of(first, second)) {
            for (Path entry : entries) {
                if (entry.toString().contains(File.pathSeparator)) {
                    throw new SetupException(entry + " cannot be on a Java class path, as it has a colon. Move it.");
                }
                text.add(entry.toString());
            }
        }
        return text.toString();
    }

    /** Sees the launcher's classes, then these. */
    static URLClassLoader loader(List<Path> entries) throws IOException {
        URL[] urls = new URL[entries.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = entries.get(i).toUri().toURL();
        }
        return new URLClassLoader(urls, ClassPaths.class.getClassLoader());
    }
}
