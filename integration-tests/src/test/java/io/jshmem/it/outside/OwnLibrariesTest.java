package io.jshmem.it.outside;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Projects that bring other versions of the libraries that jshmem is built on. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class OwnLibrariesTest {
    private static final String MAIN = "org.example.app.Libraries";
    private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    private static final String OF_OWN_GUICE = "hello! newer false, too large true";

    private static Path home;

    @BeforeAll
    static void build() throws IOException {
        home = Workshop.projects();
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
        assertThat(out(Jshmem.command("run", "-n", 2, Jshmem.QUICK, "-cp", classPath, MAIN)))
                .isEqualTo(ofTwo);
        assertThat(out(Jshmem.command("exec", Jshmem.QUICK, "-cp", classPath, MAIN)))
                .isEqualTo(ofOne);
        assertThat(out(Workshop.java(NATIVE_ACCESS, "-cp", classPath, MAIN))).isEqualTo(ofOne);
        assertThat(out(Workshop.java("-jar", shaded))).isEqualTo(ofOne);
        assertThat(out(Jshmem.command("run", "-n", 2, Jshmem.QUICK, shaded))).isEqualTo(ofTwo);
    }

    @Test
    void theRealGuiceWorksOnTheModulePath() {
        assertThat(out(Workshop.java("--illegal-native-access=allow", "-p", home.resolve("own-guice/target/dependency"))
                        .with("--add-modules", "ALL-MODULE-PATH")
                        .with("-cp", home.resolve("own-guice/target/own-guice-1.0.jar"), MAIN)))
                .isEqualTo("sum 1, " + OF_OWN_GUICE + "\n");
    }

    @Test
    void aProgramGetsNoLibraryThatItDidNotDeclare() throws IOException {
        Path source = Files.writeString(home.resolve("Borrower.java"), """
                void main() {
                    IO.println(com.google.common.collect.ImmutableList.of(42));
                }
                """);

        assertThat(Jshmem.command("run", "-n", 1, source).run().err())
                .contains("package com.google.common.collect does not exist");
    }

    private static String out(Command command) {
        return command.run().succeeded().out();
    }
}
