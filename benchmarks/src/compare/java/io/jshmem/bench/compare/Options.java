package io.jshmem.bench.compare;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The command line. It is parsed here because this tool runs on a bare JDK. */
record Options(
        int pes,
        int rounds,
        int busy,
        int hosts,
        int delay,
        boolean released,
        List<String> jshmemOptions,
        List<String> names) {
    static final String USAGE = """
            Usage: benchmarks/compare [OPTION...] [NAME...]

            Runs each test on Open MPI's C OSHMEM and on jshmem in turn, and prints the median of the
            pairs' ratios. Above 1, jshmem is faster.

              NAME             the tests whose names start so; by default the twenty of peer/bench.c
                mixed            scalar operations on six types, with a varying target
                many             random updates and reads, beside MPI batched by hand
                mpi              collectives and a ping-pong from 16 B to 4 MiB, beside MPI
                array            the same on Java arrays, and an echo between the callers' arrays
                grid             a cube's faces and its transpose, beside MPI
                hand             strided transfers and NumPy's files, each beside the same by hand
                own              accumulate, operators, sealed types and calls, each beside a plainer form
                program          whole programs: program_gups, program_stencil, program_sort, program_heat, program_cg
                words            a count of 30 million words, whole command, beside plain Java on one thread
                cold             a job's first calls: cold_barrier, cold_allreduce, cold_pingpong
                first            its first messages and all-reduces of Java arrays: first_launcher, first_plain_java
                loop             loops over local elements with no warm-up, beside a Java array
                hello            start-up: the whole command of a hello
              -n PES           the number of PEs (2); more than there are cores is allowed
              --rounds N       pairs of runs for each test (5)
              --busy N         keep N unrelated processes spinning meanwhile (0)
              --two-hosts      spread the PEs over two private hosts, joined by TCP
              --hosts N        the same over N hosts, with a PE or more on each
              --delay MS       hold every packet between hosts for so long (0)
              --released       the peer is the released jshmem; for the twenty and the programs
              --mca KEY VALUE  a setting for jshmem
              -J OPTION        an option for its JVMs
            """;

    static Options parse(List<String> arguments) {
        int pes = 2;
        int rounds = 5;
        int busy = 0;
        int hosts = 1;
        int delay = 0;
        boolean released = false;
        List<String> jshmemOptions = new ArrayList<>();
        List<String> names = new ArrayList<>();
        Deque<String> rest = new ArrayDeque<>(arguments);
        while (!rest.isEmpty()) {
            String word = rest.remove();
            switch (word) {
                case "-n", "-np" -> pes = number(word, rest, 2);
                case "--rounds" -> rounds = number(word, rest, 1);
                case "--busy" -> busy = number(word, rest, 0);
                case "--two-hosts" -> hosts = 2;
                case "--hosts" -> hosts = number(word, rest, 2);
                case "--delay" -> delay = number(word, rest, 0);
                case "--released" -> released = true;
                case "--mca" -> jshmemOptions.addAll(List.of(word, value(word, rest), value(word, rest)));
                case "-J" -> jshmemOptions.add("-J=" + value(word, rest));
                default -> {
                    if (word.startsWith("-J")) {
                        jshmemOptions.add(word);
                    } else if (word.startsWith("-")) {
                        throw new IllegalArgumentException("unknown option " + word + "; see --help");
                    } else {
                        names.add(word);
                    }
                }
            }
        }
        if (delay > 0 && hosts == 1) {
            throw new IllegalArgumentException("--delay needs --two-hosts or --hosts");
        }
        return new Options(Math.max(pes, hosts), rounds, busy, hosts, delay, released, jshmemOptions, names);
    }

    /** Whether there are two or more. */
    boolean twoHosts() {
        return hosts > 1;
    }

    /** The conditions of the run, for a heading. */
    String describe(int cores) {
        return pes + " PEs on " + cores + " cores"
                + (hosts == 2 ? ", as two hosts" : hosts > 2 ? ", as " + hosts + " hosts" : "")
                + (delay > 0 ? ", " + delay + " ms apart" : "")
                + (released ? ", beside the released jshmem" : "")
                + (busy > 0 ? ", beside " + busy + " busy processes" : "")
                + (rounds > 1 ? "; median of " + rounds + " pairs of runs" : "; one pair of runs");
    }

    private static String value(String option, Deque<String> rest) {
        if (rest.isEmpty()) {
            throw new IllegalArgumentException(option + " lacks a value; see --help");
        }
        return rest.remove();
    }

    private static int number(String option, Deque<String> rest, int least) {
        String text = value(option, rest);
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) < least) {
            throw new IllegalArgumentException(option + " takes a whole number of " + least + " or more, not " + text);
        }
        return Integer.parseInt(text);
    }
}
