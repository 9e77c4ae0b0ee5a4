package io.jshmem.bench.compare;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A command with all that it starts, which can be frozen between two lines of its output. */
final class Job implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final List<String> command;
    private final Process process;
    private List<ProcessHandle> frozen = List.of();

    Job(List<String> command) {
        this.command = command;
        process = start(new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT));
    }

    /** Runs a command to its end, and returns its output. */
    static List<String> output(List<String> command) {
        try (Job job = new Job(command)) {
            List<String> lines = new ArrayList<>();
            for (Optional<String> line = job.readLine(); line.isPresent(); line = job.readLine()) {
                lines.add(line.get());
            }
            return lines;
        }
    }

    /** Lets the job run until it prints a result, then freezes it. Empty once it has ended well. */
    Optional<Sample> nextSample() {
        signal("CONT", frozen);
        frozen = List.of();
        for (Optional<String> line = readLine(); line.isPresent(); line = readLine()) {
            Optional<Sample> sample = Sample.parse(line.get());
            if (sample.isPresent()) {
                frozen = leaves();
                signal("STOP", frozen);
                return sample;
            }
            System.err.println(line.get());
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    /** The PEs. The launchers above them are idle, and mpirun would report each signal. */
    private List<ProcessHandle> leaves() {
        List<ProcessHandle> all = process.descendants().toList();
        List<ProcessHandle> leaves = new ArrayList<>(all);
        all.forEach(each -> each.parent().ifPresent(leaves::remove));
        return leaves;
    }

    private Optional<String> readLine() {
        String line = CompletableFuture.supplyAsync(this::readOrAwaitExit, Thread::startVirtualThread)
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(cause -> {
                    throw failure("gave no output within " + PATIENCE.toMinutes() + " minutes (" + cause + ")");
                })
                .join();
        if (line == null && process.exitValue() != 0) {
            throw failure("ended with status " + process.exitValue());
        }
        return Optional.ofNullable(line);
    }

    private String readOrAwaitExit() {
        try {
            String line = process.inputReader().readLine();
            if (line == null) {
                process.onExit().join();
            }
            return line;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private IllegalStateException failure(String what) {
        return new IllegalStateException("this command " + what + ": " + String.join(" ", command));
    }

    /** Some of the processes may have ended, so kill's complaints mean nothing. */
    private static void signal(String name, List<ProcessHandle> processes) {
        if (processes.isEmpty()) {
            return;
        }
        List<String> kill = new ArrayList<>(List.of("sh", "-c", "kill -s " + name + " \"$@\" 2>/dev/null", "sh"));
        processes.forEach(process -> kill.add(Long.toString(process.pid())));
        start(new ProcessBuilder(kill)).onExit().join();
    }

    private static Process start(ProcessBuilder builder) {
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
