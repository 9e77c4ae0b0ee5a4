package io.jshmem.bench.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A C command and its jshmem twin. */
sealed interface Contest {
    /** Runs both sides once, and adds each test's pair of samples. */
    void round(boolean peerFirst, Results results);

    /**
     * Two programs that print a line for each test.
     *
     * <p>The latency between two cores can change within seconds, so the samples of a pair must be close in time. Both
     * jobs therefore stay alive, and take turns: one is frozen while the other runs a test. The freeze falls into the
     * next test's calibration, which withstands one stall.
     */
    record Suite(List<String> peer, List<String> jshmem) implements Contest {
        @Override
        public void round(boolean peerFirst, Results results) {
            try (Job first = new Job(peerFirst ? peer : jshmem)) {
                Optional<Sample> a = first.nextSample();
                try (Job second = new Job(peerFirst ? jshmem : peer)) {
                    Optional<Sample> b = second.nextSample();
                    while (a.isPresent() && b.isPresent()) {
                        results.add((peerFirst ? a : b).get(), (peerFirst ? b : a).get());
                        a = first.nextSample();
                        b = second.nextSample();
                    }
                    if (a.isPresent() || b.isPresent()) {
                        throw new IllegalStateException(
                                "only one side ran " + a.orElseGet(b::get).name());
                    }
                }
            }
        }
    }

    /** One jshmem job, in which each test follows the one that it is held against. That one is the peer. */
    record OwnPairs(List<String> jshmem) implements Contest {
        @Override
        public void round(boolean peerFirst, Results results) {
            try (Job job = new Job(jshmem)) {
                for (Optional<Sample> baseline = job.nextSample(); baseline.isPresent(); baseline = job.nextSample()) {
                    Sample test = job.nextSample().orElseThrow(() -> new IllegalStateException("a baseline ran alone"));
                    results.add(new Sample(test.name(), baseline.get().value(), test.unit()), test);
                }
            }
        }
    }

    /** Two commands that run to their end, one after the other, and must give the same answer. */
    sealed interface InTurn extends Contest {
        record Outcome(List<Sample> samples, String answer) {}

        String name();

        List<String> peer();

        List<String> jshmem();

        Outcome read(List<String> output, double millis);

        @Override
        default void round(boolean peerFirst, Results results) {
            Outcome a = run(peerFirst ? peer() : jshmem());
            Outcome b = run(peerFirst ? jshmem() : peer());
            if (!a.answer().equals(b.answer())) {
                throw new IllegalStateException(name() + " has two answers: " + a.answer() + ", and " + b.answer());
            }
            for (int i = 0; i < a.samples().size(); i++) {
                results.add(
                        (peerFirst ? a : b).samples().get(i),
                        (peerFirst ? b : a).samples().get(i));
            }
        }

        private Outcome run(List<String> command) {
            long start = System.nanoTime();
            List<String> output = Job.output(command);
            return read(output, (System.nanoTime() - start) / 1e6);
        }
    }

    /** Two commands that are timed from outside. They must print the same lines, in any order. */
    record WholeCommand(String name, List<String> peer, List<String> jshmem) implements InTurn {
        @Override
        public Outcome read(List<String> output, double millis) {
            return new Outcome(
                    List.of(new Sample(name, millis, "ms")),
                    String.join("\n", output.stream().sorted().toList()));
        }
    }

    /**
     * Two programs that time their own work and print their answer, which must be the same. The time of the whole
     * command, with start-up and checking, is a second test. If they time their kernel, that and the rest are two more.
     */
    record WholeProgram(String name, List<String> peer, List<String> jshmem) implements InTurn {
        private static final Pattern OUTPUT =
                Pattern.compile(" in ([0-9]+) ms(?:, with ([0-9]+) ms in the kernel)?\n(Verified: .*)");

        @Override
        public Outcome read(List<String> lines, double millis) {
            String output = String.join("\n", lines);
            Matcher match = OUTPUT.matcher(output);
            if (!match.find()) {
                throw new IllegalStateException(name + " printed no time and answer, but: " + output);
            }
            double work = Double.parseDouble(match.group(1));
            List<Sample> samples =
                    new ArrayList<>(List.of(new Sample(name, work, "ms"), new Sample(name + "_total", millis, "ms")));
            if (match.group(2) != null) {
                double kernel = Double.parseDouble(match.group(2));
                samples.add(new Sample(name + "_kernel", kernel, "ms"));
                samples.add(new Sample(name + "_rest", work - kernel, "ms"));
            }
            return new Outcome(samples, match.group(3));
        }
    }
}
