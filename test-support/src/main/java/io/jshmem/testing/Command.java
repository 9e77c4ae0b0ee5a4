package io.jshmem.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Runs a program under a deadline and keeps its output. */
public final class Command {
    private final ProcessBuilder builder = new ProcessBuilder(new ArrayList<>());
    private Duration deadline = Duration.ofSeconds(150);
    private String input = "";

    /** How a program ended. Its text form suits an assertion's description. */
    public record Result(List<String> command, int status, String out, String err) {
        /** Fails, showing all output, unless the status is 0. */
        public Result succeeded() {
            if (status != 0) {
                throw new AssertionError(toString());
            }
            return this;
        }

        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%s%nexit status %d%n--- stdout%n%s--- stderr%n%s",
                    String.join(" ", command),
                    status,
                    out,
                    err);
        }
    }

    private Command() {}

    /** A word is anything with a text form, or a list of such. */
    public static Command of(Object... words) {
        return new Command().with(words);
    }

    /** Appends words. */
    public Command with(Object... words) {
        for (Object word : words) {
            if (word instanceof List<?> list) {
                with(list.toArray());
            } else {
                builder.command().add(word.toString());
            }
        }
        return this;
    }

    public Command env(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    public Command in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Command input(String text) {
        input = text;
        return this;
    }

    public Command within(Duration limit) {
        deadline = limit;
        return this;
    }

    /** Runs it. Past the deadline it kills the program with its descendants, and fails. */
    public Result run() {
        try {
            Path out = Files.createTempFile("command", ".out");
            Path err = Files.createTempFile("command", ".err");
            try {
                return runInto(out, err);
            } finally {
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Result runInto(Path out, Path err) throws IOException {
        Process process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        boolean ended = false;
        try {
            try (OutputStream stdin = process.getOutputStream()) {
                stdin.write(input.getBytes(UTF_8));
            }
            ended = process.waitFor(deadline);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        Result result = new Result(
                List.copyOf(builder.command()),
                ended ? process.exitValue() : -1,
                new String(Files.readAllBytes(out), UTF_8),
                new String(Files.readAllBytes(err), UTF_8));
        if (!ended) {
            throw new AssertionError("No end within " + deadline + ": " + result);
        }
        return result;
    }
}
