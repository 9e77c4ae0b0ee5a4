package io.jshmem.it.support;

import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.util.List;

/** Command lines for the checkout's {@code jshmem}. Options and words are whatever {@link Command#of} takes. */
public final class Jshmem {
    private Jshmem() {}

    /** The script itself. */
    public static String script() {
        return Checkout.root().resolve("jshmem").toString();
    }

    /** The class path of these tests, for a PE that runs a test's class. */
    public static String classPath() {
        return System.getProperty("java.class.path");
    }

    /** {@code jshmem WORDS}. */
    public static Command command(Object... words) {
        return Command.of(script()).with(words);
    }

    /** {@code jshmem run} of a test's class. Append the program's arguments with {@link Command#with}. */
    public static Command run(int pes, Class<?> main, Object... options) {
        return command("run", "-n", pes, "-cp", classPath(), List.of(options), main.getName());
    }

    /** The words of {@code jshmem exec} for a test's class, to follow those of {@code mpirun}. */
    public static List<Object> exec(Class<?> main, Object... options) {
        return List.of(script(), "exec", "-cp", classPath(), List.of(options), main.getName());
    }
}
