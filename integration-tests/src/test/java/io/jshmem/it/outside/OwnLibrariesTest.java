package io.jshmem.it.outside;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Projects that bring other versions of the libraries that jshmem is built on. */
@Tag("slow")
class OwnLibrariesTest {
    private static final String MAIN = "org.example.app.Libraries";
    private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    private static final String OF_OWN_GUICE = "hello! newer false, too large true";

    @TempDir
    static Path home;

    @BeforeAll
    static void build() throws IOException {
        for (String project : List.of("old-guava", "own-guice")) {
            Path folder = home.resolve(project);
            Workshop.starter(folder, project);
            Files.delete(folder.resolve("src/main/java/module-info.java"));
            String dependencies = Files.readString(folder.resolve("dependencies.xml"));
            Files.writeString(
                    folder.resolve("pom.xml"),
                    Files.readString(folder.resolve("pom.xml"))
                            .replace("<artifactId>app<", "<artifactId>" + project + "<")
                            .replace("org.example.app.Sum", MAIN)
                            .replace("</dependencies>", dependencies + "</dependencies>"));
        }
        Workshop.build(home, "old-guava", "own-guice");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"old-guava | listeners 1, newer Guava false", "own-guice | " + OF_OWN_GUICE})
    void aProjectPassesItsTestsAndRunsInEveryWay(String project, String expected) {
        Path target = home.resolve(project).resolve("target");
        String classPath = target.resolve(project + "-1.0.jar") + ":" + target.resolve("dependency/*");
        Path shaded = target.resolve(project + "-1.0-shaded.jar");
        String ofTwo = ("sum 3, " + expected + "\n").repeat(2);
        String ofOne = "sum 1, " + expected + "\n";

        assertThat(target.resolve("surefire-reports/" + MAIN + "Test.txt"))
                .content()
                .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
        assertThat(out(Jshmem.command("run", "-n", 2, "-cp", classPath, MAIN))).isEqualTo(ofTwo);
        assertThat(out(Jshmem.command("exec", "-cp", classPath, MAIN))).isEqualTo(ofOne);
        assertThat(out(Workshop.java(NATIVE_ACCESS, "-cp", classPath, MAIN))).isEqualTo(ofOne);
        assertThat(out(Workshop.java("-jar", shaded))).isEqualTo(ofOne);
        assertThat(out(Jshmem.command("run", "-n", 2, shaded))).isEqualTo(ofTwo);
    }

    @Test
    void theRealGuiceTakesThePlaceOfTheAliasOnTheModulePath() throws IOException {
        Path libraries = home.resolve("own-guice/target/dependency");
        List<String> modules = Workshop.files(libraries).stream()
                .filter(jar -> !jar.toString().startsWith("jshmem-guice-alias"))
                .map(jar -> libraries.resolve(jar).toString())
                .toList();

        assertThat(out(Workshop.java("--illegal-native-access=allow", "-p", String.join(":", modules))
                        .with("--add-modules", "ALL-MODULE-PATH")
                        .with("-cp", home.resolve("own-guice/target/own-guice-1.0.jar"), MAIN)))
                .isEqualTo("sum 1, " + OF_OWN_GUICE + "\n");
    }

    @Test
    void aProgramThatBringsNoneStillFindsThemUnderTheLauncher() throws IOException {
        Path source = Files.writeString(home.resolve("Borrower.java"), """
                void main() {
                    var injector = com.google.inject.Guice.createInjector();
                    var config = com.typesafe.config.ConfigFactory.parseString("answer = 42");
                    IO.println(com.google.common.collect.ImmutableList.of(config.getInt("answer"), injector.getParent() == null));
                }
                """);

        assertThat(out(Jshmem.command("run", "-n", 1, source))).isEqualTo("[42, true]\n");
    }

    private static String out(Command command) {
        return command.run().succeeded().out();
    }
}
