package io.jshmem.it.matrix;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.jshmem.it.memory.HotLoopCases;
import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;

/**
 * One kind of job, and the cases to run on it. All cases share one job; after a failure a new job takes the rest. Each
 * job leaves its cases' times in a folder under {@code target/matrix}.
 */
public final class Column {
    private static final List<Class<?>> USUAL_CASES = List.of(
            ArrayCases.class,
            HeapCases.class,
            TransferCases.class,
            AtomicCases.class,
            WaitCases.class,
            ContextCases.class,
            TeamCases.class,
            CollectiveCases.class,
            ReductionCases.class,
            LockCases.class,
            BadArgumentCases.class,
            BadStateCases.class,
            MismatchCases.class,
            ThreadCases.class,
            RandomProgramCases.class,
            WindowCases.class,
            MailCases.class,
            MailRuleCases.class,
            ArrayMailCases.class,
            ServiceCases.class,
            LocalCollectiveCases.class,
            ValueCases.class,
            BatchingCases.class,
            CollectiveModelCases.class);
    private static final int MAX_JOBS = Integer.getInteger("matrix.jobs", 4);
    private static final Duration JOB_DEADLINE = Duration.ofSeconds(170);

    private enum Start {
        THREADS,
        PROCESSES,
        LAUNCHED,
        BY_VARIABLES
    }

    private final Start start;
    private final int pes;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<Object> wrapper = new ArrayList<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private final List<Class<?>> holders = new ArrayList<>(USUAL_CASES);
    private boolean optimising;
    private boolean nativeAccess = true;
    private Predicate<String> wanted = containing(System.getProperty("matrix.cases", ""));
    private String classPath = Jshmem.classPath();

    private Column(Start start, int pes) {
        this.start = start;
        this.pes = pes;
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("matrix."))
                .forEach(name -> jvm("-D" + name + "=" + System.getProperty(name)));
    }

    /** {@code Shmem.runThreads}, in a JVM of its own. */
    public static Column threads(int pes) {
        return new Column(Start.THREADS, pes);
    }

    /** {@code jshmem run}. */
    public static Column processes(int pes) {
        return new Column(Start.PROCESSES, pes);
    }

    /** {@code jshmem exec} after {@code launcher}: the words of {@code mpirun} or the like that start {@code pes} PEs. */
    public static Column launchedBy(int pes, Object... launcher) {
        return new Column(Start.LAUNCHED, pes).under(launcher);
    }

    /** Plain {@code java} processes that join through PE 0, with only the environment's variables to go by. */
    public static Column joined(int pes) {
        return new Column(Start.BY_VARIABLES, pes).under(Jshmem.byVariables(pes));
    }

    /** Gives every PE a setting, such as {@code spml} or {@code runtime.check-ordering}. */
    public Column set(String key, Object value) {
        settings.put(key, value.toString());
        return this;
    }

    /** Puts words before the command so far: a script in {@code tools}, or {@code env NAME=VALUE}. */
    public Column under(Object... words) {
        wrapper.addAll(0, List.of(words));
        return this;
    }

    /** Puts words after those of {@link #under}, just before the command itself. */
    public Column within(Object... words) {
        wrapper.addAll(List.of(words));
        return this;
    }

    /** Gives every PE's JVM these options. */
    public Column jvm(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** Runs under the launcher's own JIT flags. Other columns stop at C1, as they end before C2 would pay for itself. */
    public Column optimising() {
        optimising = true;
        return this;
    }

    /** Each transport's one column as users run it: on C2, and with the races that only compiled loops can lose. */
    public Column asUsersRunIt() {
        return optimising().also(RaceCases.class, HotLoopCases.class);
    }

    /** Has plain {@code java} refuse every native call. */
    public Column withoutNativeAccess() {
        nativeAccess = false;
        return this;
    }

    /** Keeps the cases that move data, where another column runs the rest on the same transport. */
    public Column dataPathOnly() {
        return without("^(Array|Team|Reduction|BadArgument|BadState|Mismatch|MailRule|Value|CollectiveModel)Cases");
    }

    /** Keeps the cases that call the transport directly, for a column that differs from another in the transport's settings. */
    public Column transportOnly() {
        return dataPathOnly().without("^(Context|Lock|Thread|Mail|Service|LocalCollective)Cases");
    }

    /** Appends to the PEs' class path, for components that other jobs must not discover. */
    public Column classPath(Path entry) {
        classPath += File.pathSeparator + entry;
        return this;
    }

    /** Runs the cases of these classes in place of the usual ones. */
    public Column only(Class<?>... cases) {
        holders.clear();
        return also(cases);
    }

    /** Runs the cases of these classes too. */
    public Column also(Class<?>... cases) {
        holders.addAll(List.of(cases));
        return this;
    }

    /** Keeps the cases whose {@code Class.method} contains a match. */
    public Column matching(String regex) {
        wanted = wanted.and(containing(regex));
        return this;
    }

    /** Drops the cases whose {@code Class.method} contains a match. */
    public Column without(String regex) {
        wanted = wanted.and(containing(regex).negate());
        return this;
    }

    /** Adds a case which checks that all peers are reached through this transport. Call it after {@link #only}. */
    public Column routes(String transport) {
        return routes(1, transport, transport);
    }

    /** As {@link #routes(String)}, for a job that is spread over nodes in even blocks. */
    public Column routes(int nodes, String within, String between) {
        return also(RouteCases.class)
                .jvm("-Droutes.nodes=" + nodes, "-Droutes.within=" + within, "-Droutes.between=" + between);
    }

    /** Runs the job, and returns a result for each case and one for the job's exit status. */
    public DynamicNode tests() {
        List<Case> left = holders.stream()
                .flatMap(Case::in)
                .filter(candidate -> candidate.suits(pes) && wanted.test(candidate.name()))
                .toList();
        if (left.isEmpty() && System.getProperty("matrix.cases") == null) {
            throw new IllegalStateException("No case is left for " + this);
        }
        List<DynamicTest> results = new ArrayList<>();
        for (int job = 0; job < MAX_JOBS && !left.isEmpty(); job++) {
            left = runJob(left, results);
        }
        if (!left.isEmpty()) {
            results.add(failed("the other cases", left.size() + " did not run, after " + MAX_JOBS + " failures"));
        }
        return dynamicContainer(toString(), results);
    }

    @Override
    public String toString() {
        return pes + (start == Start.THREADS ? " threads" : " processes") + (settings.isEmpty() ? "" : " " + settings);
    }

    /** Adds to {@code results}, and returns the cases that are still to run. */
    private List<Case> runJob(List<Case> cases, List<DynamicTest> results) {
        Scoreboard scoreboard = new Scoreboard(newFolder());
        scoreboard.assign(cases);
        Command.Result job = command(scoreboard.folder()).within(JOB_DEADLINE).run();
        String output = String.format(Locale.ROOT, "exit status %d%n%s%s", job.status(), job.out(), job.err());
        if (!scoreboard.anyJoined()) {
            results.add(failed("the job starts", output));
            return List.of();
        }
        int passed = scoreboard.passedByAll(pes);
        cases.subList(0, passed).forEach(done -> results.add(passed(done.name())));
        if (passed == cases.size()) {
            results.add(job.status() == 0 ? passed("the job ends well") : failed("the job ends well", output));
            return List.of();
        }
        List<String> failures = scoreboard.failures(pes);
        results.add(failed(cases.get(passed).name(), failures.isEmpty() ? output : String.join("", failures)));
        return cases.subList(passed + 1, cases.size());
    }

    private Command command(Path folder) {
        Command command = Command.of(wrapper);
        List<String> options = new ArrayList<>(jvmOptions);
        if (!optimising) {
            options.add(Checkout.QUICK_JIT);
        }
        if (start == Start.THREADS || start == Start.BY_VARIABLES) {
            Stream<String> properties =
                    settings.entrySet().stream().map(entry -> "-Djshmem." + entry.getKey() + "=" + entry.getValue());
            List<String> java = Checkout.java(
                    CaseRunner.class,
                    Stream.concat(options.stream(), properties).toArray(String[]::new));
            java.set(java.indexOf("-cp") + 1, classPath);
            if (!nativeAccess) {
                java.set(java.indexOf("--enable-native-access=ALL-UNNAMED"), "--illegal-native-access=deny");
            }
            return command.with(java, folder, start == Start.THREADS ? pes : List.of());
        }
        command.with(Jshmem.script(), start == Start.PROCESSES ? List.of("run", "-n", pes) : "exec");
        settings.forEach((key, value) -> command.with("--mca", key, value));
        options.forEach(option -> command.with("-J", option));
        return command.with("-cp", classPath, CaseRunner.class.getName(), folder);
    }

    private Path newFolder() {
        try {
            Path parent = Files.createDirectories(Checkout.root().resolve("integration-tests/target/matrix"));
            return Files.createTempDirectory(parent, toString().replaceAll("\\W+", "-") + "-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The assertions have already held, in the PEs. */
    private static DynamicTest passed(String name) {
        return dynamicTest(name, () -> {});
    }

    private DynamicTest failed(String name, String report) {
        return dynamicTest(name, () -> {
            throw new AssertionError(name + " on " + this + "\n" + report);
        });
    }

    private static Predicate<String> containing(String regex) {
        return Pattern.compile(regex).asPredicate();
    }
}
