package io.jshmem.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs a JUnit class in other JVMs, under a wrapper script or a launcher, and shows its results as tests of this one.
 * Give that class a name that Surefire does not pick up, such as {@code UcxRules}.
 */
public final class ChildSuite {
    private ChildSuite() {}

    /** The words that run {@code suite} in a new JVM. */
    public static List<String> java(Class<?> suite, String... jvmOptions) {
        List<String> words = new ArrayList<>(Checkout.java(ChildSuite.class, jvmOptions));
        words.add(suite.getName());
        return words;
    }

    /** Runs a command that ends in {@link #java}. A test that ran in several processes must pass in all. */
    public static Stream<DynamicTest> results(Command command) {
        try {
            return collect(command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<DynamicTest> collect(Command command) throws IOException {
        // A file for each process, since mpirun cuts into one process's line with another's.
        Path folder = Files.createTempDirectory(
                Files.createDirectories(Path.of("target").toAbsolutePath()), "suite-");
        Command.Result result = command.with(folder).run();
        Map<String, String[]> byId = new LinkedHashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Files.readAllLines(file).stream()
                        .map(line -> line.split("\t", 4))
                        .forEach(fields -> byId.merge(fields[0], fields, (a, b) -> worse(a, b) ? a : b));
            }
        }
        DynamicTest ending = DynamicTest.dynamicTest("the child runs tests and ends well", () -> {
            if (byId.values().stream().noneMatch(fields -> status(fields) == Status.SUCCESSFUL)) {
                throw new AssertionError("No test passed: " + result);
            }
            var _ = result.succeeded();
        });
        return Stream.concat(byId.values().stream().map(ChildSuite::replay), Stream.of(ending));
    }

    private static Status status(String[] fields) {
        return Status.valueOf(fields[1]);
    }

    private static boolean worse(String[] one, String[] other) {
        return status(one).compareTo(status(other)) >= 0;
    }

    private static DynamicTest replay(String[] fields) {
        return DynamicTest.dynamicTest(fields[2], () -> {
            if (status(fields) == Status.FAILED) {
                throw new AssertionError(fields[3]);
            }
            Assumptions.assumeTrue(status(fields) == Status.SUCCESSFUL, fields[3]);
        });
    }

    /** Writes a line for each test of the class {@code args[0]} into the folder {@code args[1]}. Stack traces go to standard error. */
    public static void main(String[] args) throws IOException {
        Printer printer = new Printer(new PrintStream(
                Files.newOutputStream(Files.createTempFile(Path.of(args[1]), null, null)), true, UTF_8));
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectClass(args[0]))
                                .build(),
                        printer);
        System.exit(printer.failed ? 1 : 0);
    }

    private static final class Printer implements TestExecutionListener {
        private final PrintStream out;
        boolean failed;

        Printer(PrintStream out) {
            this.out = out;
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (result.getStatus() == Status.FAILED) {
                failed = true;
                result.getThrowable().ifPresent(e -> e.printStackTrace(System.err));
            }
            if (test.isTest() || result.getStatus() != Status.SUCCESSFUL) {
                String reason = result.getThrowable().map(Throwable::toString).orElse("");
                String line =
                        String.join("\t", test.getUniqueId(), result.getStatus().name(), test.getDisplayName(), reason);
                out.println(line.replaceAll("\\R", " "));
            }
        }
    }
}
