package io.jshmem.it.outside;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** A folder outside the checkout, in which Maven builds users' projects against the archive's repository. */
final class Workshop {
    static final Path RESOURCES = Checkout.root().resolve("integration-tests/src/test/resources");
    static final Path STARTER = Checkout.root().resolve("examples/starter");
    static final Path BUDDY = Checkout.root().resolve("examples/buddy-allocator");

    private static Path home;

    private Workshop() {}

    /** The folder with the built projects {@code app}, {@code buddy-allocator}, {@code old-guava} and {@code own-guice}. */
    static synchronized Path projects() throws IOException {
        if (home == null) {
            Path archive = Jshmem.archive();
            Path folder = Files.createTempDirectory("workshop");
            Runtime.getRuntime().addShutdownHook(new Thread(Command.of("rm", "-rf", folder)::run));
            Command.of(
                            "tar",
                            "-xzf",
                            archive,
                            "--strip-components=1",
                            "-C",
                            Files.createDirectory(folder.resolve("jshmem")))
                    .run()
                    .succeeded();
            starter(folder.resolve("app"), "app");
            copy(BUDDY, folder.resolve("buddy-allocator"));
            withOwnLibraries(folder, "old-guava");
            withOwnLibraries(folder, "own-guice");
            build(folder, "app", "buddy-allocator", "old-guava", "own-guice");
            home = folder;
        }
        return home;
    }

    private static void withOwnLibraries(Path parent, String project) throws IOException {
        Path folder = parent.resolve(project);
        starter(folder, project);
        Files.delete(folder.resolve("src/main/java/module-info.java"));
        String dependencies = Files.readString(folder.resolve("dependencies.xml"));
        Files.writeString(
                folder.resolve("pom.xml"),
                Files.readString(folder.resolve("pom.xml"))
                        .replace("<artifactId>app<", "<artifactId>" + project + "<")
                        .replace("org.example.app.Sum", "org.example.app.Libraries")
                        .replace("</dependencies>", dependencies + "</dependencies>"));
    }

    /** Copies the starter project to {@code folder}, and adds the files of one folder of the resources. */
    private static void starter(Path folder, String additions) throws IOException {
        copy(STARTER, folder);
        copy(RESOURCES.resolve("outside").resolve(additions), folder);
    }

    static Command jdk(String tool, Object... words) {
        return Command.of(Path.of(System.getProperty("java.home"), "bin", tool), List.of(words));
    }

    static Command java(Object... words) {
        return jdk("java", "-XX:TieredStopAtLevel=1", List.of(words));
    }

    /** Runs {@code mvn package} on some projects in {@code home}, with one start of Maven. */
    private static void build(Path home, String... projects) throws IOException {
        Files.writeString(home.resolve("pom.xml"), """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>org.example</groupId>
                  <artifactId>all</artifactId>
                  <version>1.0</version>
                  <packaging>pom</packaging>
                  <modules><module>%s</module></modules>
                </project>
                """.formatted(String.join("</module><module>", projects)));
        Path repository = home.resolve("repository");
        borrowAllButOurs(repository);
        Command.of(
                        "mvn",
                        "-B",
                        "-q",
                        "-Dmaven.repo.local=" + repository,
                        "-Djshmem-home=" + home.resolve("jshmem"),
                        "-C",
                        "package")
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .in(home)
                .run()
                .succeeded();
    }

    /** The local repository has nothing of jshmem's. Links to the usual one spare downloading Maven's plugins again. */
    private static void borrowAllButOurs(Path repository) throws IOException {
        Path usual =
                Path.of(System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository"));
        Files.createDirectories(repository.resolve("io/jshmem"));
        for (Path folder : List.of(usual, usual.resolve("io"))) {
            for (Path group : list(folder)) {
                Path link = repository.resolve(usual.relativize(group));
                if (!Files.exists(link)) {
                    Files.createSymbolicLink(link, group);
                }
            }
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }

    /** The files under a folder, relative to it, without what a build has left there. */
    static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile)
                    .map(folder::relativize)
                    .filter(file -> !file.startsWith("target"))
                    .toList();
        }
    }

    static void copy(Path from, Path to) throws IOException {
        for (Path file : files(from)) {
            Files.createDirectories(to.resolve(file).getParent());
            Files.copy(from.resolve(file), to.resolve(file));
        }
    }

    /** Packs the compiled test classes whose paths match {@code classes}, and some text files. */
    static void jar(Path jar, String classes, Map<String, String> texts) throws IOException {
        Path compiled = Checkout.root().resolve("integration-tests/target/test-classes");
        try (OutputStream file = Files.newOutputStream(jar);
                JarOutputStream out = new JarOutputStream(file)) {
            for (Path entry : files(compiled)) {
                if (entry.toString().matches("io/jshmem/it/outside/" + classes + "\\.class")) {
                    out.putNextEntry(new JarEntry(entry.toString()));
                    Files.copy(compiled.resolve(entry), out);
                }
            }
            for (Map.Entry<String, String> text : texts.entrySet()) {
                out.putNextEntry(new JarEntry(text.getKey()));
                out.write(text.getValue().getBytes(UTF_8));
            }
        }
    }
}
