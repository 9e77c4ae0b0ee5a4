package io.jshmem.bench.compare;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Builds each side's programs, and says how to start them. Every job runs in a private network namespace. */
final class Commands {
    static final int CORES = Runtime.getRuntime().availableProcessors();

    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    private final Path root;
    private final Path build;
    private final Options options;
    private final Path target;
    private final String jshmem;
    private final String classPath;

    static Commands of(Path root, Options options) throws IOException {
        for (String program : List.of("oshcc", "oshrun")) {
            if (Stream.of(System.getenv("PATH").split(File.pathSeparator))
                    .noneMatch(folder -> Files.isExecutable(Path.of(folder, program)))) {
                throw new IllegalStateException(
                        program + " is not on the PATH. Install the packages openmpi-bin and libopenmpi-dev.");
            }
        }
        return new Commands(root, options, root);
    }

    private Commands(Path root, Options options, Path build) throws IOException {
        this.root = root;
        this.build = build;
        this.options = options;
        jshmem = build.resolve("jshmem").toString();
        classPath = Job.output(List.of(jshmem, "classpath")).getLast(); // which also builds jshmem
        target = Files.createDirectories(build.resolve("benchmarks/target/compare"));
    }

    /** The same commands, for the released commit. */
    Commands released() throws IOException {
        return new Commands(
                root, options, Path.of(Job.output(words(tool("build-released"))).getLast()));
    }

    /** Compiles {@code peer/NAME.c}, which may use MPI too, and returns the command that runs it. */
    List<String> peer(String name, List<String> optimisation, List<String> arguments) {
        Path binary = target.resolve(name);
        Job.output(words("oshcc", optimisation, root.resolve("benchmarks/peer/" + name + ".c"), "-lm", "-o", binary));
        List<String> start = options.twoHosts()
                ? twoHosts()
                : words(tool("loopback-only"), "oshrun", "--allow-run-as-root", "-n", options.pes());
        List<String> sharingCores = options.pes() + options.busy() > CORES
                ? words("--oversubscribe", "--mca", "mpi_yield_when_idle", "1")
                : List.of();
        // With its memory patcher, Debian's Open MPI crashes at exit.
        List<String> settings = words("--mca", "memory", "^patcher", "-x", "SHMEM_SYMMETRIC_SIZE=512M");
        return words(start, sharingCores, settings, binary, arguments);
    }

    List<String> bench(List<String> names) {
        return words(launch("bench", "bench"), names);
    }

    boolean hasExample(String name) {
        return Files.exists(build.resolve("examples/" + name + ".java"));
    }

    List<String> example(String name, List<String> arguments) {
        return words(launch("run", "exec"), compiled("examples", name), arguments);
    }

    /** A program of the package {@code io.jshmem.bench.loops}. */
    List<String> loops(String name, List<String> arguments) {
        return words(
                launch("run", "exec"),
                compiled("benchmarks/src/test/java", "io.jshmem.bench.loops." + name),
                arguments);
    }

    /** The same under mpirun, with no flag or cache of jshmem's. */
    List<String> loopsOnPlainJava(String name, List<String> arguments) {
        List<String> main = compiled("benchmarks/src/test/java", "io.jshmem.bench.loops." + name);
        List<String> mpirun = options.twoHosts()
                ? twoHosts()
                : words(
                        tool("loopback-only"),
                        "mpirun",
                        "--allow-run-as-root",
                        "--bind-to",
                        "none",
                        "-n",
                        options.pes());
        String allClasses = classPath + File.pathSeparator + main.get(1);
        return words(mpirun, JAVA, "--enable-native-access=ALL-UNNAMED", "-cp", allClasses, main.getLast(), arguments);
    }

    /** A program of the package {@code io.jshmem.bench.data}. */
    List<String> data(String name, List<String> arguments) {
        return words(launch("run", "exec"), compiledData(name), arguments);
    }

    /** One that is no job, and does not use jshmem. */
    List<String> plainJava(String name, List<String> arguments) {
        return words(JAVA, compiledData(name), arguments);
    }

    /** Writes the word count's input, and returns its name. */
    String zipfText() {
        String file = target.resolve("words.txt").toString();
        Job.output(plainJava("ZipfText", List.of(file)));
        return file;
    }

    private List<String> compiledData(String name) {
        return compiled("benchmarks/src/test/java", "io.jshmem.bench.data." + name);
    }

    /** Compiles a class, so that javac's time is not counted, and returns the words that name it to the launcher. */
    private List<String> compiled(String folder, String name) {
        Path source = build.resolve(folder).resolve(name.replace('.', '/') + ".java");
        Path classes = target.resolve("classes");
        Path javac = JAVA.resolveSibling("javac");
        Job.output(words(javac, "-cp", classPath, "-sourcepath", build.resolve(folder), "-d", classes, source));
        return words("-cp", classes, name);
    }

    private List<String> launch(String onOneHost, String underMpirun) {
        return options.twoHosts()
                ? words(twoHosts(), "-x", "JAVA_HOME", jshmem, underMpirun, options.jshmemOptions())
                : words(tool("loopback-only"), jshmem, onOneHost, "-n", options.pes(), options.jshmemOptions());
    }

    private List<String> twoHosts() {
        return words(tool("two-hosts"), "--hosts", options.hosts(), "--delay", options.delay(), "-n", options.pes());
    }

    private Path tool(String name) {
        return root.resolve("tools").resolve(name);
    }

    private static List<String> words(Object... wordsAndLists) {
        return Stream.of(wordsAndLists)
                .flatMap(each -> each instanceof List<?> list ? list.stream() : Stream.of(each))
                .map(Object::toString)
                .toList();
    }
}
