package io.jshmem.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where jshmem's own jars are. {@code bin/jshmem} puts all of {@code lib} on the launcher's class path. */
final class Installation {
    private static final String BENCHMARKS = "jshmem-benchmarks";
    private static final String CHECK = "jshmem-check";

    private Installation() {}

    /** What every PE needs. It lacks picocli, so that a program can bring its own. */
    static List<Path> library() throws IOException {
        return ownClassPath().stream()
                .filter(jar -> !named(jar, "picocli")
                        && !named(jar, "jshmem-launcher")
                        && !named(jar, BENCHMARKS)
                        && !named(jar, CHECK))
                .toList();
    }

    static List<Path> benchmarks() throws IOException {
        return ownClassPath().stream().filter(jar -> named(jar, BENCHMARKS)).toList();
    }

    static List<Path> check() throws IOException {
        return ownClassPath().stream().filter(jar -> named(jar, CHECK)).toList();
    }

    /** The jars that an operator has put into {@code components}. */
    static List<Path> components() throws IOException {
        Path folder = folder("components");
        return folder == null ? List.of() : ClassPaths.jarsIn(folder);
    }

    /** A folder of the installation, or null if there is none. */
    static @Nullable Path folder(String name) {
        String home = System.getProperty("jshmem.internal.home");
        return home != null && Files.isDirectory(Path.of(home, name)) ? Path.of(home, name) : null;
    }

    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    private static List<Path> ownClassPath() throws IOException {
        return ClassPaths.parse(System.getProperty("java.class.path"));
    }

    private static boolean named(Path jar, String prefix) {
        return String.valueOf(jar.getFileName()).startsWith(prefix);
    }
}
