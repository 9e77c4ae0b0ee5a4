package io.jshmem.bench.compare;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** The program behind {@code benchmarks/compare}. */
public final class Compare {
    private static final String MIXED = "mixed";
    private static final String PROGRAM = "program";
    private static final String MANY = "many";
    private static final String MPI = "mpi";
    private static final String ARRAY = "array";
    private static final String OWN = "own";
    private static final String COLD = "cold";
    private static final String FIRST = "first";
    private static final String LOOP = "loop";
    private static final String HELLO = "hello";
    private static final String GRID = "grid";
    private static final String HAND = "hand";
    private static final String WORDS = "words";
    private static final List<String> BEYOND_THE_RELEASE =
            List.of(MIXED, MANY, MPI, ARRAY, OWN, COLD, FIRST, LOOP, HELLO, GRID, HAND, WORDS);
    private static final List<String> COLD_CALLS = List.of("barrier", "allreduce", "pingpong");
    private static final List<String> TURNS = List.of("launcher", "plain_java");
    private static final List<String> LOOPS = List.of("method", "lambda", "int_index", "remote_view", "after_window");

    /** For peers that compute too, so that C gets what the JIT has: vector loops for this very processor. */
    private static final List<String> NATIVE_LOOPS = List.of("-O3", "-march=native");

    /** The loop ends with this JVM, however that ends. */
    private static final List<String> BUSY_LOOP = List.of("sh", "-c", "while kill -0 $PPID; do :; done 2>/dev/null");

    /** A whole program. Small updates are slow over TCP, so two hosts may get a smaller problem. */
    private record Twins(String name, String peer, String example, String arguments, String twoHostArguments) {
        List<String> words(Options options) {
            return List.of((options.twoHosts() ? twoHostArguments : arguments).split(" "));
        }
    }

    private static final List<Twins> PROGRAMS = List.of(
            new Twins("gups", "gups", "Gups", "23", "20"),
            new Twins("stencil", "stencil", "Stencil", "2000 200", "2000 200"),
            new Twins("sort", "bucket_sort", "BucketSort", "16000000", "16000000"),
            new Twins("heat", "heat", "Heat", "256 350", "256 350"),
            new Twins("cg", "nas_cg", "NasCg", "A", "A"));

    private Compare() {}

    public static void main(String[] args) {
        if (List.of(args).contains("--help") || List.of(args).contains("-h")) {
            IO.print(Options.USAGE);
            return;
        }
        Runtime.getRuntime().addShutdownHook(new Thread(Compare::killJobs));
        try {
            run(Options.parse(List.of(args)));
        } catch (IllegalArgumentException e) {
            exit(2, e.getMessage());
        } catch (IllegalStateException e) {
            exit(1, e.getMessage());
        } catch (CompletionException e) {
            exit(1, e.getCause().getMessage());
        } catch (IOException | UncheckedIOException e) {
            exit(1, e.toString());
        }
    }

    private static void run(Options options) throws IOException {
        Commands commands = Commands.of(Path.of(System.getProperty("checkout")), options);
        List<Contest> contests = options.released() ? besideTheRelease(commands, options) : contests(commands, options);
        Results results = new Results();
        List<Job> busy =
                Stream.generate(() -> new Job(BUSY_LOOP)).limit(options.busy()).toList();
        for (int round = 1; round <= options.rounds(); round++) {
            System.err.println("Round " + round + " of " + options.rounds());
            for (Contest contest : contests) {
                contest.round(round % 2 == 1, results);
            }
        }
        busy.forEach(Job::close);

        String conditions = options.describe(Commands.CORES);
        IO.println(conditions + ". A ratio above 1 means that jshmem is faster.");
        IO.print(results.table());
    }

    private static List<Contest> besideTheRelease(Commands commands, Options options) throws IOException {
        for (String name : options.names()) {
            if (BEYOND_THE_RELEASE.stream().anyMatch(name::startsWith)) {
                throw new IllegalArgumentException("--released takes the twenty tests and the programs, not " + name);
            }
        }
        Commands released = commands.released();
        List<String> standard = standard(options);
        List<Contest> contests = new ArrayList<>();
        if (options.names().isEmpty() || !standard.isEmpty()) {
            contests.add(new Contest.Suite(released.bench(standard), commands.bench(standard)));
        }
        Stream.of(released, commands).forEach(Compare::makeStartUpCache);
        for (Twins twins : programs(options)) {
            if (released.hasExample(twins.example())) {
                contests.add(new Contest.WholeProgram(
                        PROGRAM + "_" + twins.name(),
                        released.example(twins.example(), twins.words(options)),
                        commands.example(twins.example(), twins.words(options))));
            }
        }
        return contests;
    }

    private static List<Contest> contests(Commands commands, Options options) {
        List<String> mixed = startingWith(MIXED, options.names());
        List<Twins> programs = programs(options);
        List<String> standard = standard(options);
        List<Contest> contests = new ArrayList<>();
        if (options.names().isEmpty() || !standard.isEmpty()) {
            contests.add(new Contest.Suite(commands.peer("bench", List.of("-O2"), standard), commands.bench(standard)));
        }
        if (!mixed.isEmpty()) {
            contests.add(new Contest.Suite(commands.peer(MIXED, List.of("-O2"), mixed), commands.bench(mixed)));
        }
        List<String> many = startingWith(MANY, options.names());
        if (!many.isEmpty()) {
            contests.add(new Contest.Suite(commands.peer("batched", NATIVE_LOOPS, many), commands.bench(many)));
        }
        List<String> mpi = Stream.of(MPI, ARRAY)
                .flatMap(family -> startingWith(family, options.names()).stream())
                .toList();
        if (!mpi.isEmpty()) {
            contests.add(new Contest.Suite(commands.peer("collectives", List.of("-O2"), mpi), commands.bench(mpi)));
        }
        List<String> own = startingWith(OWN, options.names());
        if (!own.isEmpty()) {
            contests.add(new Contest.OwnPairs(commands.bench(own)));
        }
        List<String> grid = startingWith(GRID, options.names());
        if (!grid.isEmpty()) {
            contests.add(
                    new Contest.Suite(commands.peer("grids", List.of("-O2"), grid), commands.data("GridTimes", grid)));
        }
        List<String> hand = startingWith(HAND, options.names());
        if (!hand.isEmpty()) {
            contests.add(new Contest.OwnPairs(commands.data("ByHandTimes", hand)));
        }
        if (options.names().contains(WORDS)) {
            List<String> text = List.of(commands.zipfText());
            contests.add(new Contest.WholeCommand(
                    WORDS, commands.plainJava("SerialCount", text), commands.data("TeamCount", text)));
        }
        List<String> cold = chosen(COLD, COLD_CALLS, options.names());
        makeStartUpCache(commands);
        if (options.names().contains(HELLO)) {
            contests.add(new Contest.WholeCommand(
                    HELLO, commands.peer(HELLO, List.of("-O2"), List.of()), commands.example("Hello", List.of())));
        }
        for (String call : cold) {
            List<String> arguments = List.of(call, options.pes() > Commands.CORES ? "20000" : "200000");
            contests.add(new Contest.WholeProgram(
                    COLD + "_" + call,
                    commands.peer(COLD, List.of("-O2"), arguments),
                    commands.loops("FirstCalls", arguments)));
        }
        for (String start : chosen(FIRST, TURNS, options.names())) {
            List<String> turns = List.of(options.twoHosts() ? "40000" : "500000");
            contests.add(new Contest.WholeProgram(
                    FIRST + "_" + start,
                    commands.peer("turns", List.of("-O2"), turns),
                    start.equals("launcher")
                            ? commands.loops("FirstTurns", turns)
                            : commands.loopsOnPlainJava("FirstTurns", turns)));
        }
        for (String loop : chosen(LOOP, LOOPS, options.names())) {
            contests.add(new Contest.OwnPairs(commands.loops("LocalLoops", List.of(loop))));
        }
        for (Twins twins : programs) {
            contests.add(new Contest.WholeProgram(
                    PROGRAM + "_" + twins.name(),
                    commands.peer(twins.peer(), NATIVE_LOOPS, twins.words(options)),
                    commands.example(twins.example(), twins.words(options))));
        }
        return contests;
    }

    /** The first job after a build makes it, and would be timed with it. */
    private static void makeStartUpCache(Commands commands) {
        Job.output(commands.example("Hello", List.of()));
    }

    /** The names that belong to no family, and so to {@code peer/bench.c}. */
    private static List<String> standard(Options options) {
        return options.names().stream()
                .filter(name -> !name.equals(HELLO) && !name.equals(WORDS))
                .filter(name -> Stream.of(MIXED, PROGRAM, MANY, MPI, ARRAY, OWN, COLD, FIRST, LOOP, GRID, HAND)
                        .noneMatch(name::startsWith))
                .toList();
    }

    private static List<Twins> programs(Options options) {
        List<String> names = chosen(PROGRAM, PROGRAMS.stream().map(Twins::name).toList(), options.names());
        return PROGRAMS.stream().filter(twins -> names.contains(twins.name())).toList();
    }

    /** Those of a family's tests whose full name, {@code family_test}, starts with one of {@code names}. */
    private static List<String> chosen(String family, List<String> tests, List<String> names) {
        List<String> prefixes = startingWith(family, names);
        for (String prefix : prefixes) {
            if (tests.stream().noneMatch(test -> (family + "_" + test).startsWith(prefix))) {
                throw new IllegalArgumentException("no test's name starts with " + prefix + "; see --help");
            }
        }
        return tests.stream()
                .filter(test -> prefixes.stream().anyMatch((family + "_" + test)::startsWith))
                .toList();
    }

    private static List<String> startingWith(String prefix, List<String> names) {
        return names.stream().filter(name -> name.startsWith(prefix)).toList();
    }

    /** A frozen job cannot act on Ctrl-C by itself. */
    private static void killJobs() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    }

    private static void exit(int status, String message) {
        System.err.println("compare: " + message);
        System.exit(status);
    }
}
