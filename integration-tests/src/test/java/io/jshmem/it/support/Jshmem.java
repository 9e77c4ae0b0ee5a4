package io.jshmem.it.support;

import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Command lines for the checkout's {@code jshmem}. Options and words are whatever {@link Command#of} takes. */
public final class Jshmem {
    /** The launcher's option for a job that ends before C2 would pay for itself. */
    public static final String QUICK = "-J" + Checkout.QUICK_JIT;

    /** Undoes {@link #QUICK}, for a test of compiled code. */
    public static final String OPTIMISING = "-J-XX:TieredStopAtLevel=4";

    private Jshmem() {}

    /** The script itself. */
    public static String script() {
        return Checkout.root().resolve("jshmem").toString();
    }

    /** The distribution's tar.gz. Skips the test if the build made none. */
    public static Path archive() throws IOException {
        try (Stream<Path> files = Files.list(Checkout.root().resolve("launcher/target"))) {
            Optional<Path> archive =
                    files.filter(file -> file.toString().endsWith(".tar.gz")).max(Path::compareTo);
            Needs.that(archive.isPresent(), "the archive, which -Dquick builds only with -Pdistribution");
            return archive.orElseThrow();
        }
    }

    /** The class path of these tests, for a PE that runs a test's class. */
    public static String classPath() {
        return System.getProperty("java.class.path");
    }

    /** {@code jshmem WORDS}. */
    public static Command command(Object... words) {
        return Command.of(script()).with(words);
    }

    /**
     * {@code jshmem run} of a test's class, on C1 unless the options have {@link #OPTIMISING}. Append the program's
     * arguments with {@link Command#with}.
     */
    public static Command run(int pes, Class<?> main, Object... options) {
        return command("run", "-n", pes, "-cp", classPath(), QUICK, List.of(options), main.getName());
    }

    /**
     * The words that start a command {@code pes} times on loopback, as a scheduler would, with the variables of a joined
     * job. The status is the highest of theirs.
     */
    public static List<Object> byVariables(int pes) {
        Needs.namespaces();
        return List.of(Checkout.tool("loopback-only"), Checkout.tool("by-variables"), pes);
    }

    /** The words of {@code jshmem exec} for a test's class, to follow those of {@code mpirun}. */
    public static List<Object> exec(Class<?> main, Object... options) {
        return List.of(script(), "exec", "-cp", classPath(), QUICK, List.of(options), main.getName());
    }
}
