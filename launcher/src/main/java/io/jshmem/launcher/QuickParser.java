package io.jshmem.launcher;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual lines of {@code run} and {@code exec} without picocli. Its class files are too old for the AOT cache, so
 * it would take a third of a small job's time. Any other line, and any mistake, is left to it.
 */
final class QuickParser {
    /** How JVM options start. None of them can be taken for an option of ours. */
    private static final List<String> JVM_OPTIONS =
            List.of("-D", "-X", "-e", "-da", "-agent", "-javaagent", "-verbose", "--add-", "--enable-", "--illegal-");

    private final Deque<String> words;
    private final @Nullable RunOptions run;
    private final TimeoutOption timeout;
    private final JobOptions options;

    private QuickParser(List<String> words, @Nullable RunOptions run, TimeoutOption timeout, JobOptions options) {
        this.words = new ArrayDeque<>(words.subList(1, words.size()));
        this.run = run;
        this.timeout = timeout;
        this.options = options;
    }

    /** The command, filled in as picocli would; or nothing. */
    static Optional<Callable<Integer>> parse(List<String> words) {
        String name = words.isEmpty() ? "" : words.getFirst();
        if (name.equals("run")) {
            RunCommand run = new RunCommand();
            return new QuickParser(words, run.run, run.timeout, run.options).read(run, run.program);
        }
        if (name.equals("exec")) {
            ExecCommand exec = new ExecCommand();
            return new QuickParser(words, null, exec.timeout, exec.options).read(exec, exec.program);
        }
        return Optional.empty();
    }

    private Optional<Callable<Integer>> read(Callable<Integer> command, ProgramWords program) {
        while (!words.isEmpty()) {
            String word = words.removeFirst();
            if (!word.startsWith("-")) {
                program.program = word;
                program.arguments.addAll(words);
                return Optional.of(command);
            }
            if (!readOption(word) && (run == null || !readRunOption(word, run))) {
                break;
            }
        }
        return Optional.empty();
    }

    private boolean readOption(String option) {
        return switch (option) {
            case "--mca", "-mca" ->
                take(key -> options.mcaWords.add(key)) && take(value -> options.mcaWords.add(value));
            case "-cp", "-classpath", "--class-path" -> take(options.classPaths::add);
            case "-x" -> take(options.exports::add);
            case "--config" -> take(file -> options.config = Path.of(file));
            case "--profile" -> take(file -> options.profile = Path.of(file));
            case "--components" -> take(folder -> options.componentFolders.add(Path.of(folder)));
            case "--timeout" -> {
                Optional<Duration> limit = TimeoutOption.parse(next());
                timeout.limit = limit.orElse(Duration.ZERO);
                yield limit.isPresent();
            }
            case "-J" -> addJvmOption(next());
            default -> option.startsWith("-J") && addJvmOption(option.substring("-J".length()));
        };
    }

    private boolean readRunOption(String option, RunOptions run) {
        return switch (option) {
            case "-n", "-np", "--np" ->
                !words.isEmpty()
                        && words.getFirst().matches("[1-9]\\d{0,3}")
                        && take(count -> run.pes = Integer.valueOf(count));
            case "--output-dir" -> take(folder -> run.outputFolder = Path.of(folder));
            case "--tag-output" -> {
                run.tagOutput = true;
                yield true;
            }
            default -> false;
        };
    }

    private boolean addJvmOption(String option) {
        for (String start : JVM_OPTIONS) {
            if (option.startsWith(start)) {
                return options.jvmOptions.add(option);
            }
        }
        return false;
    }

    /** Hands over the next word, unless it could be an option. */
    private boolean take(Consumer<String> taker) {
        if (words.isEmpty() || words.getFirst().startsWith("-")) {
            return false;
        }
        taker.accept(words.removeFirst());
        return true;
    }

    private String next() {
        return words.isEmpty() ? "" : words.removeFirst();
    }
}
