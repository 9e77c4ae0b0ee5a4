package io.jshmem.launcher;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The commonest command line, {@code run -n N [-cp PATH] PROGRAM [ARGS]}, read without picocli. Its class files are too
 * old for the AOT cache, so it would take a fifth of a small job's time. Any other line, and any mistake, is left to it.
 */
record PlainRun(int pes, List<String> classPaths, String program, List<String> arguments) {
    static Optional<PlainRun> parse(List<String> words) {
        if (words.isEmpty() || !words.getFirst().equals("run")) {
            return Optional.empty();
        }
        int pes = 0;
        List<String> classPaths = new ArrayList<>();
        int next = 1;
        for (; next + 1 < words.size() && words.get(next).startsWith("-"); next += 2) {
            String option = words.get(next);
            String value = words.get(next + 1);
            if ((option.equals("-n") || option.equals("-np")) && value.matches("[1-9]\\d{0,3}")) {
                pes = Integer.parseInt(value);
            } else if (option.equals("-cp") && !value.startsWith("-")) {
                classPaths.add(value);
            } else {
                return Optional.empty();
            }
        }
        if (pes == 0 || next == words.size() || words.get(next).startsWith("-")) {
            return Optional.empty();
        }
        return Optional.of(new PlainRun(pes, classPaths, words.get(next), words.subList(next + 1, words.size())));
    }

    int run() throws IOException, InterruptedException {
        RunOptions run = new RunOptions();
        JobOptions options = new JobOptions();
        options.classPaths().addAll(classPaths);
        return run.run(run.pes(pes), new PeCommand(options, Program.resolve(program, options), arguments));
    }
}
