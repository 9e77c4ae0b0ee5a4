package io.jshmem.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Command;
import io.jshmem.testing.Command.Result;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What a user types and sees, and the files and the locale around it. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class TerminalTest {
    @TempDir
    Path folder;

    @Test
    void aPromptShowsBeforeItsAnswerIsTyped() throws IOException {
        try (RunningJob job = new RunningJob(folder, 2, Everyday.MAIN, "prompt")) {
            job.awaitOutput("How many? ");
            job.type("5\n");

            assertThat(job.cleanResult().succeeded().out()).contains("got 5\n");
        }
    }

    /** On a loaded machine a line may be broken, but it never holds the text of two PEs. */
    @Test
    void linesThatAreWrittenSlowlyDoNotMix() {
        Result job =
                everyday("run", "-n", 3, "--tag-output").with("pieces").run().succeeded();

        assertThat(job.out().lines().filter(line -> !line.contains("is process")))
                .hasSizeGreaterThanOrEqualTo(12)
                .allMatch(line -> line.matches("\\[(\\d)] (first half of \\1)?(, second half of \\1)?"));
    }

    @Test
    void theLaunchersMessageStartsOnANewLine() {
        Result job = Command.of("sh", "-c", "exec \"$@\" 2>&1", "sh", Jshmem.script(), "run", "-n", 1)
                .with("-cp", Scenes.classes(), Scenes.MAIN, "global-exit", 3)
                .run();

        assertThat(job.out()).endsWith("\na\njshmem: PE 0 called globalExit(3)\n");
    }

    @Test
    void eachPeKnowsItsNumberAndGetsItsOwnOptionsAndFiles() {
        Result job = everyday("run", "-n", 2, "--tag-output", "--output-dir", "logs/first", "-J-Dlog={pe}.{pe}")
                .with("who")
                .run()
                .succeeded();

        for (int pe = 0; pe < 2; pe++) {
            String line = String.format(Locale.ROOT, "I am %d of 2, property %<d, log %<d.%<d\n", pe);
            assertThat(job.out()).contains("[" + pe + "] " + line);
            assertThat(folder.resolve("logs/first/pe-" + pe + ".out"))
                    .content()
                    .matches("PE " + pe + " is process \\d+\n" + line);
            assertThat(folder.resolve("logs/first/pe-" + pe + ".err")).hasContent("no line break from " + pe);
        }
    }

    @Test
    void anOutputFolderThatCannotBeWrittenFailsTheJob() throws IOException {
        Files.createFile(folder.resolve("file"));
        Files.createSymbolicLink(folder.resolve("pe-0.out"), Path.of("/dev/full"));

        Result refused = everyday("run", "--output-dir", "file").with("who").run();
        Result full =
                everyday("run", "-n", 1, "--output-dir", ".").with("stuck").run();

        assertThat(refused.err()).startsWith("jshmem: --output-dir file cannot be written");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(full.err()).contains("cannot write the job's output: ./pe-0.out: ");
        assertThat(full.status()).isEqualTo(1);
    }

    @Test
    void aSourceProgramRunsThoughTheCacheIsFull() throws IOException {
        Needs.namespaces();
        Files.writeString(folder.resolve("App.java"), "void main() { IO.println(\"it runs\"); }");
        String script = """
                mkdir cache tmp
                mount -t tmpfs -o size=64k tmpfs cache
                cat /dev/zero >cache/ballast 2>/dev/null || true
                export JSHMEM_CACHE=$PWD/cache JAVA_TOOL_OPTIONS=-Xshare:auto
                TMPDIR=$PWD/tmp "$0" run -n 1 App.java
                TMPDIR=$PWD/cache "$0" run -n 1 App.java || echo "status $?"
                """;

        Result jobs = Command.of("unshare", "--map-root-user", "--mount", "sh", "-ec", script, Jshmem.script())
                .in(folder)
                .run()
                .succeeded();

        assertThat(jobs.out()).isEqualTo("it runs\nstatus 2\n");
        assertThat(jobs.err()).contains("found no place for compiled classes").doesNotContain("cannot compile");
    }

    @Test
    void textThatTheLocaleWouldLoseIsRefusedWithTheCure() {
        // The shell makes the names, so that this test does not depend on its own locale.
        String script = """
                name=$(printf 'caf\\303\\251')
                mkdir "$name"
                echo 'void main(String[] words) { IO.println(words[0].length()); }' | tee App.java >"$name/App.java"
                job() { "$0" run -n 1 "$@" || echo "status $?"; }
                export LC_ALL=C
                job "$name/App.java" word
                job App.java "$name"
                (cd "$name" && job App.java word)
                export LC_ALL=C.UTF-8
                job App.java "$(printf 'caf\\351')"
                job "$name/App.java" "$name$(printf '\\357\\277\\275')"
                rm -r "$name"
                """;

        Result jobs = Command.of("sh", "-ec", script, Jshmem.script())
                .in(folder)
                .run()
                .succeeded();

        assertThat(jobs.out()).isEqualTo("status 2\n".repeat(4) + "5\n");
        assertThat(jobs.err().lines())
                .satisfiesExactly(
                        path -> assertThat(path).contains("'caf??/App.java'", "US-ASCII", "LC_ALL=C.UTF-8"),
                        word -> assertThat(word).contains("the argument 'caf??'", "LC_ALL=C.UTF-8"),
                        here -> assertThat(here).contains("working directory", "LC_ALL=C.UTF-8"),
                        latin -> assertThat(latin).contains("outside UTF-8", "Convert it"));
    }

    private Command everyday(Object... words) {
        return Jshmem.command(words)
                .with("-cp", Scenes.classes(), Everyday.MAIN)
                .in(folder);
    }
}
