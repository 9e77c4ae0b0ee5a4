package io.jshmem.it.pmi;

import java.util.List;

/** Runs the examples one after the other, each as a job of its own in the same processes. */
public final class AllExamples {
    /** With small sizes. All but the first print one line that starts with "Verified". */
    static final List<String> COMMANDS = List.of(
            "Hello",
            "Bfs 8",
            "BucketSort 10000",
            "Gups 12",
            "MappedFile",
            "NasEp S",
            "ProducerConsumer 100",
            "Stencil 64 5");

    private AllExamples() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        for (String command : COMMANDS) {
            List<String> words = List.of(command.split(" ", -1));
            Object arguments = words.subList(1, words.size()).toArray(String[]::new);
            Class.forName(words.getFirst()).getMethod("main", String[].class).invoke(null, arguments);
        }
    }
}
