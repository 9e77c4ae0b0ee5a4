package io.jshmem.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Command.Result;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class RunTest {
    @TempDir
    Path folder;

    /** Prints what reached it. */
    static final class Echo {
        static void main(String[] args) throws IOException {
            IO.println("arguments " + List.of(args));
            IO.println("input '" + new String(System.in.readAllBytes(), System.out.charset()) + "'");
            IO.println("variable " + System.getenv("COLOUR") + ", property " + System.getProperty("shape"));
            IO.println("process " + ProcessHandle.current().pid());
            IO.println("heap " + (Runtime.getRuntime().maxMemory() >> 20));
            IO.println("picocli " + (ClassLoader.getSystemResource("picocli/CommandLine.class") != null));
            if (args.length == 1) {
                IO.println("descriptor " + Files.readString(Path.of("/proc/self/fd/" + args[0])));
            }
            System.err.print("no line break");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Hello", "Gups"})
    void anExampleRunsWithoutAWordFromTheLauncherOrTheJvm(String name) {
        Result job = Jshmem.command("run", "-n", 4, "examples/" + name + ".java")
                .in(Checkout.root())
                .run()
                .succeeded();

        assertThat(job.err()).isEmpty();
        assertThat(job.out()).isNotEmpty().doesNotContainIgnoringCase("warning").doesNotContain("[aot", "[cds");
    }

    @Test
    void argumentsInputAndOptionsReachThePes() {
        Result job = echo("run", "-np", 2, "--tag-output", "-x", "COLOUR=deep red", "-J", "-Dshape=a b", "-J-Xmx64m")
                .with("-n", "$HOME *", "", "@file", "--help")
                .input("for PE 0")
                .run()
                .succeeded();

        assertThat(job.out().lines())
                .contains("[0] input 'for PE 0'", "[1] input ''")
                .contains("[1] arguments [-n, $HOME *, , @file, --help]")
                .contains("[1] variable deep red, property a b", "[1] picocli false");
        assertThat(heap(job)).isBetween(56L, 64L);
        assertThat(job.err().lines()).containsExactlyInAnyOrder("[0] no line break", "[1] no line break");
    }

    @Test
    void execBecomesThePeWithItsProcessAndDescriptors() throws IOException {
        Path file = Files.writeString(folder.resolve("inherited"), "still open");
        Result job = Command.of("sh", "-c", "echo shell $$; exec \"$@\" 9<\"$0\"", file)
                .with(Jshmem.script(), "exec", "-x", "COLOUR=blue", "-cp", Scenes.classes(), Echo.class.getName(), 9)
                .run()
                .succeeded();

        String pid = job.out().lines().findFirst().orElseThrow().substring("shell ".length());
        assertThat(job.out().lines())
                .contains("process " + pid, "descriptor still open", "variable blue, property null");
    }

    @Test
    void thePesOfANodeShareOneDefaultHeap() {
        String memory = "-J-XX:MaxRAM=8g";
        Result run = echo("run", "-n", 2, memory, "-J-XX:+UseParallelGC").run().succeeded();
        Result exec = echo("exec", memory)
                .env("OMPI_COMM_WORLD_LOCAL_SIZE", "8")
                .run()
                .succeeded();

        assertThat(heap(run)).isBetween(2100L, 2458L);
        assertThat(heap(exec)).isBetween(560L, 615L);
    }

    @Test
    void aProcessJoinsOneJobAfterAnotherEvenWhenInterrupted() {
        Result job = Jshmem.command("run", "-n", 2, "-cp", Scenes.classes(), Scenes.MAIN, "twice")
                .run()
                .succeeded();

        assertThat(job.out().lines().filter(line -> !line.contains("is process")))
                .containsExactlyInAnyOrder("count = 2000", "count = 2000", "interrupted: true", "interrupted: true");
    }

    @Test
    void outputThatCannotBeWrittenFailsTheJob() {
        Result job = Command.of("sh", "-c", "exec \"$@\" >/dev/full", "sh", Jshmem.script(), "run", "-n", 1)
                .with("-cp", Scenes.classes(), Scenes.MAIN, "pause")
                .run();

        assertThat(job.err()).startsWith("jshmem: cannot write the job's output: ");
        assertThat(job.status()).isEqualTo(1);
    }

    @Test
    void aJobNeedsNoRoomInDevShmAndAKilledOneLeavesNothingThere() {
        Needs.namespaces();
        String script = """
                mount -t tmpfs -o size=1m tmpfs /dev/shm
                "$0" run -n 2 -cp "$1" "$2" late 0
                "$0" run -n 2 -cp "$1" "$3" IS_KILLED LARGE_COLLECTIVE || echo "status $?"
                echo "left: [$(ls -A /dev/shm)]"
                """;
        Result jobs = Command.of("unshare", "--map-root-user", "--mount", "sh", "-ec", script)
                .with(Jshmem.script(), Scenes.classes(), Scenes.MAIN, Mishap.class.getName())
                .run()
                .succeeded();

        assertThat(jobs.out().lines()).contains("count = 2000", "status 137", "left: []");
    }

    private static Command echo(Object... words) {
        return Jshmem.command(words).with("-cp", Scenes.classes(), Echo.class.getName());
    }

    private static long heap(Result job) {
        return Long.parseLong(job.out().replaceAll("(?s).*heap (\\d+).*", "$1"));
    }
}
