package io.jshmem.it.matrix;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The folder through which a job gets its cases and tells how they went. Files outlast a PE that crashes. */
record Scoreboard(Path folder) {
    void assign(List<Case> cases) {
        append("cases", String.join("\n", cases.stream().map(Case::id).toList()));
    }

    List<Case> assigned() throws ReflectiveOperationException {
        List<Case> cases = new ArrayList<>();
        for (String id : read("cases").lines().toList()) {
            cases.add(Case.withId(id));
        }
        return cases;
    }

    void joined(int pe) {
        append("joined", pe + "\n");
    }

    void passed(int pe, Case passed, long millis) {
        append("passed-" + pe, passed.name() + " " + millis + " ms\n");
    }

    void failed(int pe, String report) {
        append("failed-" + pe, "PE " + pe + ": " + report);
    }

    boolean anyJoined() {
        return !read("joined").isEmpty();
    }

    /** How many cases, from the first on, passed on every PE. */
    int passedByAll(int pes) {
        return IntStream.range(0, pes)
                .map(pe -> (int) read("passed-" + pe).lines().count())
                .min()
                .orElseThrow();
    }

    List<String> failures(int pes) {
        return IntStream.range(0, pes)
                .mapToObj(pe -> read("failed-" + pe))
                .filter(report -> !report.isEmpty())
                .toList();
    }

    private void append(String file, String text) {
        try {
            Files.createDirectories(folder);
            Files.writeString(folder.resolve(file), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String read(String file) {
        try {
            return Files.exists(folder.resolve(file)) ? Files.readString(folder.resolve(file)) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
