package io.jshmem.launcher;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** What PROGRAM on the command line stands for: a main class, and where it is unless {@code -cp} says so. */
record UserProgram(String mainClass, List<Path> classPath) {
    static UserProgram resolve(String word, JobOptions options) throws IOException {
        if (word.endsWith(".java")) {
            return new SourceProgram(file(word), options).compiled();
        }
        if (word.endsWith(".jar")) {
            return ofJar(file(word));
        }
        if (word.contains("/") || word.endsWith(".class") || word.isBlank()) {
            throw new SetupException(
                    "PROGRAM is a .java file, a .jar file or a class name with -cp, and '" + word + "' is none");
        }
        return new UserProgram(word, options.classPaths.isEmpty() ? defaultClassPath() : List.of());
    }

    /** That of the {@code java} command. */
    private static List<Path> defaultClassPath() throws IOException {
        return ClassPaths.parse(System.getenv().getOrDefault("CLASSPATH", ""));
    }

    private static Path file(String word) {
        Path file = LocaleCheck.absolute(word);
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new SetupException(
                    "cannot read " + word + (Files.exists(file) ? ": not a readable file" : ": no such file"));
        }
        return file;
    }

    private static UserProgram ofJar(Path jar) {
        Manifest manifest;
        try (JarFile file = new JarFile(jar.toFile())) {
            manifest = file.getManifest();
        } catch (IOException e) {
            throw new SetupException("cannot read " + jar + " as a jar: " + e.getMessage(), e);
        }
        String main = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
        if (main == null) {
            throw new SetupException(jar + " names no Main-Class. Name the class yourself: -cp " + jar + " CLASS");
        }
        return new UserProgram(main.strip(), List.of(jar));
    }
}
