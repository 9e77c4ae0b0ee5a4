package io.jshmem.it.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A {@code jshmem run} of one of {@link Scenes} that a test watches and disturbs while it runs. */
final class RunningJob implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofMinutes(2);

    /** The launcher's TMPDIR. */
    final Path temporary;

    private final Path folder;
    private final List<String> command = new ArrayList<>();
    private final Process launcher;

    /** {@code words} are the options, the program and its arguments. The job's working directory is {@code folder}. */
    RunningJob(Path folder, int pes, Object... words) throws IOException {
        this.folder = folder;
        temporary = Files.createDirectory(folder.resolve("tmp"));
        // A shell's background job, as a build may be, inherits SIGINT as ignored.
        command.addAll(List.of("env", "--default-signal=INT", Jshmem.script(), "run", "-n", Integer.toString(pes)));
        command.addAll(List.of("-cp", Scenes.classes(), Jshmem.QUICK));
        List.of(words).forEach(word -> command.add(word.toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment().put("TMPDIR", temporary.toString());
        launcher = builder.start();
    }

    long launcherPid() {
        return launcher.pid();
    }

    /** From the line that each scene prints first. */
    long pidOf(int pe) {
        return Long.parseLong(awaitGroup("(?m)^PE " + pe + " is process (\\d+)\n"));
    }

    /** Waits for standard output to match, and returns the pattern's first group. */
    String awaitGroup(String regex) {
        Pattern pattern = Pattern.compile(regex);
        await(regex, () -> pattern.matcher(read("out")).find());
        return pattern.matcher(read("out")).results().findFirst().orElseThrow().group(1);
    }

    void type(String text) throws IOException {
        launcher.getOutputStream().write(text.getBytes(UTF_8));
        launcher.getOutputStream().flush();
    }

    void awaitOutput(String text) {
        await("'" + text + "'", () -> (read("out") + read("err")).contains(text));
    }

    /** Lets {@link Scenes#awaitCue} return. */
    void cue() throws IOException {
        Files.createFile(folder.resolve(Scenes.CUE));
    }

    /** Waits for the launcher's end. */
    Command.Result result() {
        await("the launcher's end", () -> !launcher.isAlive());
        return new Command.Result(command, launcher.exitValue(), read("out"), read("err"));
    }

    /** Waits for the launcher's end, and checks that no PE and no file outlived it. */
    Command.Result cleanResult() {
        Command.Result result = result();
        assertThat(pids()).as("%s", result).noneMatch(RunningJob::lives);
        assertThat(temporary).isEmptyDirectory();
        return result;
    }

    void await(String what, BooleanSupplier condition) {
        long end = System.nanoTime() + DEADLINE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() > end) {
                throw new AssertionError("Waited in vain for " + what + "\n" + read("out") + read("err"));
            }
            LockSupport.parkNanos(5_000_000);
        }
    }

    static void signal(String name, long pid) {
        Command.of("sh", "-c", "kill -" + name + " " + pid).run().succeeded();
    }

    static boolean lives(long pid) {
        return "ZX".indexOf(state(pid)) < 0;
    }

    /** As {@code ps} shows it; X for a process that is gone. An orphan may stay a zombie for long in a container. */
    static char state(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
            return stat.charAt(stat.lastIndexOf(')') + 2);
        } catch (IOException gone) {
            return 'X';
        }
    }

    @Override
    public void close() {
        launcher.descendants().forEach(ProcessHandle::destroyForcibly);
        launcher.destroyForcibly();
    }

    private List<Long> pids() {
        return Pattern.compile("is process (\\d+)")
                .matcher(read("out"))
                .results()
                .map(match -> Long.parseLong(match.group(1)))
                .toList();
    }

    private String read(String name) {
        try {
            return new String(Files.readAllBytes(folder.resolve(name)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
