package io.jshmem.it.outside;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The released commit's program and components, compiled against that commit's jars, on today's build. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class ReleasedComponentsTest {
    private static final String MAIN = "org.example.app.Survey";
    private static final String ON_BOTH = "sum 6, window 2, over socket, 8192 bytes apart\n";
    private static final String LIB = "launcher/target/jshmem/lib";
    private static final int NO_HISTORY = 3;

    @TempDir
    static Path home;

    private static Path released;

    @BeforeAll
    static void compile() throws IOException {
        Command.Result built = Command.of(Checkout.tool("build-released")).run();
        Needs.that(built.status() != NO_HISTORY, "the released commit: " + built.err());
        released = Path.of(built.succeeded().out().strip());
        Path tests = released.resolve("integration-tests/src/test");
        Path buddy = released.resolve("examples/buddy-allocator/src/main");
        Path app = home.resolve("app-sources");
        Workshop.copy(released.resolve("examples/starter/src/main/java"), app);
        Workshop.copy(tests.resolve("resources/outside/app/src/main/java"), app);
        jar("app.jar", "-p", app);
        jar("components/buddy.jar", "-p", buddy.resolve("java"), buddy.resolve("resources"));
        jar(
                "components/socket.jar",
                "-cp",
                tests.resolve("java/io/jshmem/it/outside/socket"),
                tests.resolve("resources/socket"));
    }

    private static void jar(String name, String pathOption, Path sources, Path... resources) throws IOException {
        Path classes = Files.createTempDirectory(home, "classes");
        String libraries =
                released.resolve(pathOption.equals("-p") ? LIB : LIB + "/*").toString();
        List<Path> files =
                Workshop.files(sources).stream().map(sources::resolve).toList();
        Workshop.jdk("javac", pathOption, libraries, "-d", classes, files).run().succeeded();
        Command jar = Workshop.jdk("jar", "--create", "--file", home.resolve(name), "-C", classes, ".");
        for (Path folder : resources) {
            jar.with("-C", folder, ".");
        }
        jar.run().succeeded();
    }

    @Test
    void theyCarryAJobOnTheClassPath() {
        assertThat(out(Jshmem.command("run", "-n", 3, "--components", "components", "-cp", "app.jar", MAIN)))
                .isEqualTo(ON_BOTH);
    }

    @Test
    void theyCarryAJobOnTheModulePath() {
        assertThat(out(onModulePath("components"))).isEqualTo(ON_BOTH);
    }

    @Test
    void aComponentThatOpensItselfToGuiceAloneIsToldWhatToOpen() throws IOException {
        Path buddy = released.resolve("examples/buddy-allocator/src/main");
        Path sources = home.resolve("closed-sources");
        Workshop.copy(buddy.resolve("java"), sources);
        Path descriptor = sources.resolve("module-info.java");
        Files.writeString(
                descriptor, Files.readString(descriptor).replaceFirst("(opens \\S+ to)[^;]*", "$1 com.google.guice"));
        jar("closed/buddy.jar", "-p", sources, buddy.resolve("resources"));
        String components = "closed:components/socket.jar";
        String remedy = "org.example.buddy/org.example.buddy=io.jshmem.framework";

        assertThat(onModulePath(components, "-Djshmem.memheap.select=buddy")
                        .in(home)
                        .run()
                        .err())
                .contains("--add-opens " + remedy);
        assertThat(out(onModulePath(components, "--add-opens", remedy))).isEqualTo(ON_BOTH);
    }

    private static Command onModulePath(String components, String... options) {
        return Workshop.java("--illegal-native-access=allow", List.of(options))
                .with(
                        "-p",
                        "app.jar:" + components + ":" + Checkout.root().resolve(LIB),
                        "-m",
                        "org.example.app/" + MAIN,
                        3);
    }

    private static String out(Command command) {
        return command.in(home).run().succeeded().out();
    }
}
