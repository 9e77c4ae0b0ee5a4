package io.jshmem.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Command.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The tar.gz as an operator installs it: outside the checkout, in a path with spaces, behind a symbolic link. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class DistributionTest {
    @TempDir
    Path folder;

    private Path home;
    private Path link;
    private Path archive;

    @BeforeEach
    void unpack() throws IOException {
        archive = Jshmem.archive();
        home = Files.createDirectories(folder.resolve("opt/jshmem for all"));
        Command.of("tar", "-xzf", archive, "--strip-components=1", "-C", home)
                .run()
                .succeeded();
        link = Files.createSymbolicLink(folder.resolve("jshmem"), Path.of("opt/jshmem for all/bin/jshmem"));
    }

    @AfterEach
    void allowRemoval() {
        Command.of("chmod", "-R", "u+w", folder).run().succeeded();
    }

    @Test
    void aUserWithoutAWritableHomeRunsAnExampleFromAReadOnlyPlace() throws IOException {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Command.of("chmod", "-R", "a+rX,a-w", folder).run().succeeded();
        Command.of("chmod", "1777", temporary).run().succeeded();

        Result job = Command.of(Users.notRoot(), "env", "-u", "JSHMEM_CACHE", "-u", "XDG_CACHE_HOME")
                .with(link, "run", "-n", 2, "examples/Hello.java")
                .env("HOME", home.toString())
                .env("TMPDIR", temporary.toString())
                .in(home)
                .run()
                .succeeded();

        assertThat(job.out()).isNotEmpty();
        assertThat(job.err()).isEmpty();
    }

    @Test
    void jarsInEitherFolderOfComponentsReachInfoAndThePes() throws IOException {
        Path elsewhere = Files.createDirectory(folder.resolve("my components"));
        Files.move(home.resolve("lib/jshmem-spml-sm.jar"), elsewhere.resolve("transport.jar"));
        Files.move(home.resolve("lib/jshmem-sshmem-mmap.jar"), home.resolve("components/memory.jar"));

        assertThat(uncached("info", "--all").out())
                .contains("sshmem.mmap.priority")
                .doesNotContain("spml.sm.priority");
        assertThat(uncached("classpath").out()).contains("memory.jar").doesNotContain("picocli");
        List<Object> options = List.of("--components", elsewhere, "--mca", "spml", "sm", "--mca", "sshmem", "mmap");
        assertThat(uncached("run", "-n", 2, options, "-cp", Scenes.classes(), Scenes.MAIN, "late", 0)
                        .out())
                .contains("count = 2000");
    }

    @Test
    void everyLinkOfTheDocsLeadsToAFileInTheArchive() throws IOException {
        List<Path> targets = new ArrayList<>();
        try (Stream<Path> files = Files.walk(home)) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                Pattern.compile("]\\((?!https?:)([^)#\\s]+)[^)\\s]*\\)")
                        .matcher(Files.readString(page))
                        .results()
                        .forEach(found ->
                                targets.add(page.resolveSibling(found.group(1)).normalize()));
            }
        }

        assertThat(targets).contains(home.resolve("examples/starter")).allMatch(Files::exists);
        assertThat(home.resolve("examples/starter/pom.xml"))
                .hasSameTextualContentAs(Checkout.root().resolve("examples/starter/pom.xml"));
    }

    @Test
    void theNoticeNamesEveryLibraryAndItsLicenceLiesBesideIt() throws IOException {
        String notice = Files.readString(home.resolve("licenses/NOTICE.txt"));
        try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
            assertThat(jars.map(jar -> jar.getFileName().toString()).filter(name -> !name.startsWith("jshmem")))
                    .isNotEmpty()
                    .allMatch(notice::contains);
        }
        assertThat(home.resolve("licenses/Apache-2.0.txt")).content().contains("Version 2.0, January 2004");
        assertThat(home.resolve("licenses/LICENSE-asm.txt")).content().contains("INRIA", "SUCH DAMAGE");
    }

    @Test
    void anInstallationThatTheLocaleCannotNameSaysSo() {
        String script = """
                place=$(printf 'caf\\303\\251')
                mv "$0" "$place"
                LC_ALL=C "$place/bin/jshmem" --version
                mv "$place" "$0"
                """;

        assertThat(Command.of("sh", "-c", script, home).in(folder).run().err()).contains("US-ASCII", "LC_ALL=C.UTF-8");
    }

    @Test
    void bashCompletesCommandsAndOptions() {
        String script = """
                . "$0"
                ask() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_jshmem; echo "${COMPREPLY[@]}"; }
                ask jshmem cl
                ask jshmem run --tag
                """;
        Result answers = Command.of("bash", "-c", script, home.resolve("share/bash-completion/completions/jshmem"))
                .run();

        assertThat(answers.out().lines()).as("%s", answers).containsExactly("classpath", "--tag-output");
    }

    @Test
    void theArchiveHoldsNoTraceOfWhenOrByWhomItWasBuilt() {
        Result listing = Command.of("tar", "-tvzf", archive, "--utc", "--numeric-owner")
                .run()
                .succeeded();

        assertThat(listing.out().lines())
                .allMatch(line -> line.matches("(.rwxr-xr-x|-rw-r--r--) 0/0 +\\d+ 2026-01-01 00:00 .*"));
    }

    @Test
    void theStartUpCacheCostsTimeAtWorst() throws IOException {
        Path cache = folder.resolve("my cache");
        assertThat(loadedFromCache(cache)).as("made on first use").isTrue();
        Path made;
        try (Stream<Path> keys = Files.list(cache.resolve("aot"))) {
            made = keys.findAny().orElseThrow();
        }

        Command.of("truncate", "-s", "1M", made.resolve("pe.aot"), made.resolve("launcher.aot"))
                .run()
                .succeeded();
        assertThat(loadedFromCache(cache)).as("cut short").isFalse();

        Command.of("rm", made.resolve("pe.aot"), made.resolve("launcher.aot"), made.resolve("tried"))
                .run()
                .succeeded();
        assertThat(loadedFromCache(cache, "flock", made.resolve("lock")))
                .as("being made by another job")
                .isFalse();
    }

    @Test
    void aJarThatChangesWithoutItsSizeOrTimeGetsAnotherCache() throws IOException {
        Path jar = home.resolve("lib/extra.jar");
        String script = """
                for content in old new; do
                    echo $content >"$1" && touch -d 2026-01-01 "$1"
                    sh -x "$0" --version 2>&1 | grep -o 'aot/jars-[0-9]*' | head -n 1
                done
                """;
        Result keys = Command.of("sh", "-c", script, link, jar)
                .env("JSHMEM_CACHE", folder.resolve("cache").toString())
                .run();

        assertThat(keys.out().lines()).as("%s", keys).hasSize(2).doesNotHaveDuplicates();
    }

    /** Runs a job, which must succeed and print nothing but its own, and says where its PE got the runtime from. */
    private boolean loadedFromCache(Path cache, Object... before) throws IOException {
        Path log = folder.resolve("classes.log");
        Result job = Command.of(List.of(before), link, "run", "-n", 1, "-J-Xlog:class+load:file=" + log)
                .with("-cp", Scenes.classes(), Scenes.MAIN, "late", 0)
                .env("JSHMEM_CACHE", cache.toString())
                .run()
                .succeeded();
        assertThat(job.out() + job.err()).matches("PE 0 is process \\d+\ncount = 1000\n");
        return Files.readString(log).contains("io.jshmem.Shmem source: shared objects file");
    }

    private Result uncached(Object... words) {
        return Command.of(link).with(words).env("JSHMEM_CACHE", "").run().succeeded();
    }
}
