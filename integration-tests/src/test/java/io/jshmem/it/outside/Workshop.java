package io.jshmem.it.outside;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A folder outside the checkout, in which Maven builds a user's projects against this build's jars. */
final class Workshop {
    static final Path RESOURCES = Checkout.root().resolve("integration-tests/src/test/resources");
    static final Path STARTER = Checkout.root().resolve("examples/starter");
    static final Path BUDDY = Checkout.root().resolve("examples/buddy-allocator");

    private Workshop() {}

    /** Copies the starter project to {@code folder}, and adds the files of one folder of the resources. */
    static void starter(Path folder, String additions) throws IOException {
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
    static void build(Path home, String... projects) throws IOException {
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
        List<Path> links = new ArrayList<>();
        try {
            borrowAllButOurs(repository, links);
            stage(repository.resolve("io/jshmem"));
            Command.of("mvn", "-B", "-q", "-Dmaven.repo.local=" + repository, "package")
                    .env("JAVA_HOME", System.getProperty("java.home"))
                    .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                    .in(home)
                    .run()
                    .succeeded();
        } finally {
            for (Path link : links) {
                Files.delete(link);
            }
        }
    }

    /** Links spare downloading Maven's plugins again, and keep our jars out of the user's own repository. */
    private static void borrowAllButOurs(Path repository, List<Path> links) throws IOException {
        Path usual =
                Path.of(System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository"));
        Files.createDirectories(repository.resolve("io/jshmem"));
        for (Path folder : List.of(usual, usual.resolve("io"))) {
            for (Path group : list(folder)) {
                Path link = repository.resolve(usual.relativize(group));
                if (!Files.exists(link)) {
                    links.add(Files.createSymbolicLink(link, group));
                }
            }
        }
    }

    /** Lays out the poms and jars as {@code install} does, leaving out the modules that it leaves out. */
    private static void stage(Path group) throws IOException {
        Path rootPom = Checkout.root().resolve("pom.xml");
        String version = values(Files.readString(rootPom), "version").getFirst();
        publish(rootPom, group, "jshmem-parent", version, ".pom");
        for (String module : values(Files.readString(rootPom), "module")) {
            Path pom = Checkout.root().resolve(module).resolve("pom.xml");
            String text = Files.readString(pom);
            String artifact = values(text, "artifactId").get(1);
            Path jar = pom.resolveSibling("target").resolve(artifact + "-" + version + ".jar");
            if (Files.exists(jar) && !values(text, "maven.install.skip").contains("true")) {
                publish(pom, group, artifact, version, ".pom");
                publish(jar, group, artifact, version, ".jar");
            }
        }
    }

    private static void publish(Path file, Path group, String artifact, String version, String extension)
            throws IOException {
        Path folder = Files.createDirectories(group.resolve(artifact).resolve(version));
        Files.copy(file, folder.resolve(artifact + "-" + version + extension));
    }

    private static List<String> values(String xml, String tag) {
        return Pattern.compile("<" + Pattern.quote(tag) + ">([^<]*)<")
                .matcher(xml)
                .results()
                .map(found -> found.group(1))
                .toList();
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
