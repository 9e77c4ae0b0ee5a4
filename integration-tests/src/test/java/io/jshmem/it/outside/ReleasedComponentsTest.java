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

/** The released commit's program and components, compiled against that commit's jars, on today's build. */
@Tag("slow")
class ReleasedComponentsTest {
    private static final String MAIN = "org.example.app.Sum";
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
        jar("app.jar", "-p", tests.resolve("resources/outside/app/src/main/java"));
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

    /** The buddy allocator's package is open to the module com.google.guice alone. */
    @Test
    void theyCarryAJobOnTheModulePath() {
        assertThat(out(onModulePath(Checkout.root().resolve(LIB).toString()))).isEqualTo(ON_BOTH);
    }

    @Test
    void withoutTheAliasTheMessageSaysWhatToOpen() throws IOException {
        Path lib = Checkout.root().resolve(LIB);
        List<String> jars = Workshop.files(lib).stream()
                .filter(jar -> jar.getNameCount() == 1 && !jar.toString().contains("guice-alias"))
                .map(jar -> lib.resolve(jar).toString())
                .toList();
        String remedy = "org.example.buddy/org.example.buddy=io.jshmem.framework";

        assertThat(onModulePath(String.join(":", jars), "-Djshmem.memheap.select=buddy")
                        .in(home)
                        .run()
                        .err())
                .contains("--add-opens " + remedy);
        assertThat(out(onModulePath(String.join(":", jars), "--add-opens", remedy)))
                .isEqualTo(ON_BOTH);
    }

    private static Command onModulePath(String jshmem, String... options) {
        return Workshop.java("--illegal-native-access=allow", List.of(options))
                .with("-p", "app.jar:components:" + jshmem, "-m", "org.example.app/" + MAIN, 3);
    }

    private static String out(Command command) {
        return command.in(home).run().succeeded().out();
    }
}
