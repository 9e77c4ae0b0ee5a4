package io.jshmem.it.outside;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** An application and two components, built and run as their authors would, away from the checkout. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class OutsideProjectsTest {
    private static final String MAIN = "org.example.app.Survey";
    private static final String APP = "app/target/app-1.0.jar";
    private static final String SHADED = "app/target/app-1.0-shaded.jar";
    private static final String LIBRARIES = "app/target/dependency";
    private static final String BUDDY = "buddy-allocator/target/buddy-allocator-1.0.jar";

    /** The stock allocator packs arrays of 5000 bytes closely; the buddy allocator gives each 8192. */
    private static final String WITH_STOCK_COMPONENTS = "sum 6, window 2, over sm, 5\\d{3} bytes apart\n";

    private static final String WITH_OUTSIDE_COMPONENTS = "sum 6, window 2, over socket, 8192 bytes apart\n";

    private static Path home;

    @BeforeAll
    static void build() throws IOException {
        home = Workshop.projects();
        Path components = Files.createDirectory(home.resolve("components"));
        Files.copy(home.resolve(BUDDY), components.resolve("buddy.jar"));
        Path socket = Workshop.RESOURCES.resolve("socket");
        Map<String, String> resources = new HashMap<>();
        for (Path file : Workshop.files(socket)) {
            resources.put(file.toString(), Files.readString(socket.resolve(file)));
        }
        Workshop.jar(components.resolve("socket.jar"), "socket/.*", resources);
        misfit(components, "future", Misfit.Future.class);
        misfit(components, "lacking", Misfit.Lacking.class);
    }

    private static void misfit(Path components, String name, Class<?> type) throws IOException {
        Workshop.jar(
                components.resolve(name + ".jar"),
                "Misfit(\\$Books|\\$" + type.getSimpleName() + ")?",
                Map.of(
                        "META-INF/services/io.jshmem.spi.memheap.MemheapComponent",
                        type.getName(),
                        "reference.conf",
                        "jshmem.memheap." + name + ".priority = 1000"));
    }

    @Test
    void mavenRanTheShmemTestAndTheKit() {
        assertThat(home.resolve("app/target/surefire-reports/org.example.app.SumTest.txt"))
                .content()
                .contains("Tests run: 3, Failures: 0, Errors: 0, Skipped: 0");
        assertThat(home.resolve("buddy-allocator/target/surefire-reports/org.example.buddy.BuddyTest.txt"))
                .content()
                .containsPattern("Tests run: \\d\\d, Failures: 0, Errors: 0, Skipped: 0");
    }

    @Test
    void aJobRunsOnTheClassPath() {
        assertThat(silently(java("--enable-native-access=ALL-UNNAMED", "-cp", APP + ":" + LIBRARIES + "/*", MAIN, 3)))
                .matches(WITH_STOCK_COMPONENTS);
    }

    @Test
    void aJobRunsOnTheModulePathWhereAComponentIsFoundToo() throws IOException {
        String modules = APP + ":" + LIBRARIES + ":" + BUDDY;
        assertThat(silently(java(nativeAccessInTheManual(), "-p", modules, "-m", "org.example.app/" + MAIN, 3)))
                .isEqualTo("sum 6, window 2, over sm, 8192 bytes apart\n");
    }

    @Test
    void theManualNamesEveryModuleThatCallsNativeCode() throws IOException {
        String found = Workshop.jdk("jnativescan", "--print-native-access")
                .in(home)
                .with("--module-path", LIBRARIES, "--add-modules", "ALL-MODULE-PATH")
                .run()
                .succeeded()
                .out();
        assertThat(nativeAccessInTheManual().split("=", -1)[1].split(",", -1))
                .containsExactlyInAnyOrderElementsOf(Arrays.asList(found.strip().split(",", -1)));
    }

    @Test
    void theShadedJarRunsAloneAndUnderTheLauncher() {
        assertThat(silently(java("-jar", SHADED, 3))).isEqualTo("sum 6\n");
        assertThat(silently(jshmem("run", "-n", 3, SHADED))).isEqualTo("sum 6\n");
    }

    @Test
    void droppedInComponentsWinByPriorityAndCarryAJob() {
        assertThat(silently(jshmem("run", "-n", 3, "--components", "components", "-cp", APP, MAIN)))
                .isEqualTo(WITH_OUTSIDE_COMPONENTS);
    }

    @Test
    void theyLoseWhenAFileLowersTheirPriority() throws IOException {
        Files.writeString(home.resolve("low.conf"), "memheap.buddy.priority = 1\nspml.socket.priority = 1\n");
        assertThat(silently(
                        jshmem("run", "-n", 3, "--components", "components", "--config", "low.conf", "-cp", APP, MAIN)))
                .matches(WITH_STOCK_COMPONENTS);
    }

    @Test
    void infoShowsThemWithTheirSettingsAndSaysWhyMisfitsArePassedOver() {
        // Probing every component would start the network libraries.
        assertThat(silently(jshmem("info", "--all", "--components", "components", "--mca", "spml", "socket,sm")
                        .with("--mca", "sshmem", "mmap")))
                .containsPattern("memheap +buddy +70 +usable: blocks are powers of two\nmemheap +bestfit")
                .containsPattern("spml +socket +200 +usable: sockets under /tmp\nspml +sm")
                .containsPattern("memheap.buddy.min-block = 64\n +default, from buddy.jar.*\n +The smallest block")
                .containsPattern("spml.socket.directory = /tmp\n +default, from socket.jar.*\n +Where the sockets'")
                .containsPattern("future +- +passed over: built for interface version 2, .* has version 1.*future.jar")
                .containsPattern("lacking +1000 +not usable: .*Misfit\\$Library");
    }

    private static String nativeAccessInTheManual() throws IOException {
        return Files.readString(Checkout.root().resolve("docs/maven.md"))
                .replaceFirst("(?s).*?(--enable-native-access=io\\.jshmem\\S+).*", "$1");
    }

    private static Command jshmem(Object... words) {
        return Jshmem.command(words).in(home);
    }

    private static Command java(Object... words) {
        return Workshop.java("--illegal-native-access=deny", List.of(words)).in(home);
    }

    private static String silently(Command command) {
        Command.Result result = command.run().succeeded();
        assertThat(result.err()).as("%s", result).isEmpty();
        return result.out();
    }
}
