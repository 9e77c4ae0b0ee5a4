package io.jshmem.launcher;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Guice, Guava, ASM and Typesafe Config under their own names, for programs and components that use them and do not
 * bring them. jshmem itself runs on the copies in {@code jshmem-shaded}.
 */
final class FallbackLibraries {
    /** A jar in {@code lib/fallback}, and a class that every version of it has. */
    private record Library(String jar, String witness) {}

    private static final List<Library> LIBRARIES = List.of(
            new Library("aopalliance.jar", "org/aopalliance/aop/Advice.class"),
            new Library("asm.jar", "org/objectweb/asm/ClassReader.class"),
            new Library("config.jar", "com/typesafe/config/Config.class"),
            new Library("failureaccess.jar", "com/google/common/util/concurrent/internal/InternalFutures.class"),
            new Library("guava.jar", "com/google/common/collect/ImmutableList.class"),
            new Library("guice-classes.jar", "com/google/inject/Guice.class"));

    private FallbackLibraries() {}

    /** Those that a class path lacks. One behind an older version of itself would supply classes that do not fit that. */
    static List<Path> missingFrom(List<Path> classPath) throws IOException {
        Path folder = Installation.folder("lib/fallback");
        List<Path> missing = new ArrayList<>();
        if (folder != null) {
            try (URLClassLoader own = ClassPaths.loader(classPath)) {
                for (Library library : LIBRARIES) {
                    Path jar = folder.resolve(library.jar);
                    if (own.findResource(library.witness) == null && Files.exists(jar)) {
                        missing.add(jar);
                    }
                }
            }
        }
        return missing;
    }
}
